"""Each word list, once."""

YES = ("true", "yes")
NO = ("false", "no", "n", "off", "0", "null", "~")

# Properties and columns, the most telling first.
CLIENT_KEYS = ("client", "customer", "company", "account", "org")
DEAL_KEYS = ("deal", "opportunity", "project")
STAGE_KEYS = ("stage", "deal stage", "pipeline stage")
VALUE_KEYS = ("value", "amount", "deal value", "fee", "budget")

LEGAL_FORMS = frozenset("ag bv co corp gmbh inc kg llc ltd plc sa".split())

# Each currency's signs, which may touch a number, and its codes and names.
CURRENCIES = {
    "dollars": ("$ ドル 美元 달러", "usd cad aud nzd dollar dollars dólar dólares"),
    "euros": ("€ ユーロ 欧元 유로", "eur euro euros"),
    "pounds": ("£ ポンド 英镑", "gbp pound pounds sterling pfund"),
    "yen": ("¥ 円 元", "jpy yen cny rmb yuan"),
    "francs": ("", "chf franc francs franken"),
    "rupees": ("₹", "inr rs rupee rupees"),
}
CURRENCY_SIGNS = [sign for signs, _ in CURRENCIES.values() for sign in signs.split()]
CURRENCY_NAMES = [name for _, names in CURRENCIES.values() for name in names.split()]
# A pattern for any of them.
CURRENCY = (
    f"(?:{'|'.join(CURRENCY_SIGNS)}".replace("$", "[$]")
    + f"|(?<![a-z])(?:{'|'.join(CURRENCY_NAMES)})(?![a-z]))"
)

# Words that may open a sentence, and so be capitalised, just before a name.
FUNCTION_WORDS = frozenset(
    """
    a about after all also an and any are as ask at be because before both brief but by call can cc
    check chase could dear did do does email even every for from gave get give got had has have he
    hello her here hi his how i if in introduce invite invoice is it its just later let maybe meet
    met more my need new next no not now of on once one only or our paid pay per phone ping please
    rang re remind ring saw see send sent she should since so some spoke still tell text thank
    thanks that the their then there these they this those to today todo told tomorrow took until up
    us via visit vs was we were what when where which while who why with would write wrote yes
    yesterday yet you your done doing waiting
    """.split()
)

# Capitalised beside a name, these do not make it someone else's.
NEUTRAL_NEIGHBOURS = LEGAL_FORMS | frozenset(
    """
    i i'm i'll i've monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri
    january february march july september october november december
    mr mrs ms dr call kickoff meeting notes review sync workshop demo proposal contract
    invoice quote renewal update check-in client customer project q1 q2 q3 q4 ceo cfo cto todo done
    """.split()
)

# Too common to be taken for a name without a link.
ORDINARY_WORDS = (
    FUNCTION_WORDS
    | NEUTRAL_NEIGHBOURS
    | frozenset(
        """
        account action admin advice agenda air alpha amber anchor angel answer app apple april arch
        archive area arrow art article ash assets audit august autumn baby back backlog backup badge
        bakery balance ball band bank bar base basics basket bay beach beacon bear bell berry beta
        bike bill billing bird black block blog bloom blue board boat bob body bolt bond book books
        boost boss box brand branding bread bridge bright brook brown buck bud budget bug build
        business buy cafe calendar camp campaign candy canvas capital car identity care career carol
        case cash cat chain chance change channel charity chart chat chip chuck circle city class
        clay clean clear cliff clock close cloud club coach code coffee command community company
        compass connect content cook core cost course cover craft crew crystal current daily daisy
        dale dash dashboard data date dawn day deal dean deck delta design desk development diary
        diet direct docs dog don door dot draft dream drew drive drop earth east echo edge editor
        education element energy engine event events exercise export faith fall family farm fast
        feature feed feedback field file files film filter finance finances fire first fish fitness
        flow focus food forest form forward foundation fox frame frank free fresh friend friends
        front fun fund future game garage garden gate gene general gift glass goal goals gold good
        grace grant graph gray green grey ground group growth guide guy gym habit hall hand happy
        harbor harbour harvest hazel head health heart heather help highlight hill hire hiring
        history holiday holly home honey hope horizon host house hub hunter idea ideas image impact
        import inbox index insight insurance iris iron island issue ivy jack jade jay job journal
        journey joy june key kids king kit kitchen lab lake lance land lane language last launch law
        lead leaf learn learning legal lemon letter level library life light lily line link links
        list live local log logo long loop love lunch mail main maintenance major manager map maple
        mark market marketing mason master match matt max may media medium memo menu method
        migration miles mind mint misc mission mobile model money moon morning mother motion
        mountain move movie music name nature nest net network news newsletter nick night north note
        notion novel oak object ocean offer office olive onboarding open operations orange orbit
        order other outline page pages paint paper park partner party pat path peak pearl penny
        people person personal photo pilot pine pipeline pitch place plan planning plant platform
        play plugin podcast point policy portal portfolio post power practice present press price
        pricing prime print priority process product profile program progress property publish pulse
        query quest question race radar radio rain ray reach read reading rebrand recipe record red
        redesign reed release relay renovation rent report reports research resources rest retainer
        rich rise river road roadmap rob robin rock rod roll room root rose route ruby run running
        safe sage sales sally salt sandy scale school scope scout sea search season security seed
        select server service settings setup shape share shell shift ship shop show side sign signal
        silver simple site sky slack sleep slides smart snow social solar sound source south space
        spark sport spring sprint square stack staff stage standard star start state status step
        stock stone store storm story strategy stream street stripe studio study style sue summary
        summer summit sun supply support survey swift switch system table tag tags talk target task
        tasks tax taxes team tech template test testing theme thesis things tide time timeline tool
        tools top tower town track trade trail train training travel tree trip trust unity upgrade
        user value van vault venture video view violet vision voice wade walk wall watch water wave
        way web website wedding week weekly well west white wiki will willow wind window winter wise
        wood word work workflow world writing year young zoom
        add approve cancel confirm congratulate contact discuss find finish fix follow
        inform interview message notify nudge onboard prep prepare renew reply reschedule schedule
        take warn welcome
        """.split()
    )
)
