"""Each word list, once."""

YES = ("true", "yes")
NO = ("false", "no", "n", "off", "0", "null", "~")

# Properties and columns, the most telling first.
CLIENT_KEYS = ("client", "customer", "company", "account", "org")
DEAL_KEYS = ("deal", "opportunity", "project")
STAGE_KEYS = ("stage", "deal stage", "pipeline stage")
VALUE_KEYS = ("value", "amount", "deal value", "fee", "budget")

# Each legal form, with the ways to write it.
LEGAL_SPELLINGS = (
    "ltd limited, inc incorporated, corp corporation, co, llc, llp, lp, plc, pty, pte, pvt, gmbh, "
    "ag, kg, ug, ohg, gbr, ev, bv, nv, sa, sas, sarl, srl, sl, sro, ab, oy, oyj, aps, asa, kk"
).split(", ")
LEGAL_FORMS = frozenset(" ".join(LEGAL_SPELLINGS).split())
HONORIFICS = frozenset("mr mrs ms miss mx dr prof sir herr frau mme".split())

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
NEUTRAL_NEIGHBOURS = (
    LEGAL_FORMS
    | HONORIFICS
    | frozenset(
        """
    i i'm i'll i've monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri
    january february march july september october november december
    call kickoff meeting notes review sync workshop demo proposal contract
    invoice quote renewal update check-in client customer project q1 q2 q3 q4 ceo cfo cto todo done
    """.split()
    )
)
