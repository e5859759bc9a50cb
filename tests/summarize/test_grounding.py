"""A true fact passes in any ordinary spelling, and an invented one is named."""

import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source, SourceType
from notesync.summarize.checks.grounding import Grounds
from notesync.summarize.checks.rewording import is_rewording

QUOTE = "Quoted [[Orlen Bakery]] 18500 USD. Marta Orlen decides by 2031-03-17."
ANGEBOT = "Das Angebot für die Bäckerei liegt bei 18.500 €. Jörg Müller entscheidet bis 17.03.2031."
DEVIS = "Le devis pour Hélène Dubois est de 18\u202f500 €, réponse avant le 1er avril 2031."
MITSUMORI = "Martaさんに185万円の見積もりを送付。2031年3月17日までに回答。"

TRUE = {
    QUOTE: [
        "The quote is $18,500.",
        "The quote is US$18,500.00.",
        "The quote is USD 18 500.",
        "The quote is $18.5k, or 18.5 thousand dollars.",
        "The quote is eighteen thousand five hundred dollars.",
        "She decides by March 17, 2031.",
        "She decides by 17 March.",
        "She decides by the 17th of March.",
        "She decides by Mar. 17th.",
        "She decides by 3/17/2031, that is 17/03/31.",
        "She decides by 3/17, in March 2031.",
        "She decides by Monday, the 17th.",
        "Quoted on 4 March. Nothing since.",
        "Quoted on Tuesday.",
        "Renewal hangs on it. Decision pending! Unclear? Perhaps: Awaiting word (Probably soon).",
        "Waiting – Nothing heard - Chasing soon.",
        "Next Steps: wait for MARTA ORLEN.",
        "Renewal Quote Pending",
        "Renewal Awaits Marta's Decision on the Revised Quote.",
        "It is Ms. Orlen's call, and the Orlens are slow.",
        "The Client has 1 quote and two weeks, OK.",
        "Das Angebot über 18.500 $ liegt bei der Kundin, die Entscheidung fällt am 17. März.",
        "Martas Antwort kommt bis zum 17.3., weil die Bäckerei Bedenkzeit braucht.",
        "Le devis est de 18\u00a0500 $ ; Marta décide avant le 17 mars 2031.",
        "Marta decide antes del 17 de marzo de 2031.",
        "Czekamy na Martę.",
        "Orlen Bakeryへの見積もりは１８，５００ドル。Martaが2031年3月17日までに決定。",
        "已向Orlen Bakery报价1.85万美元，Marta将在3月17日前决定。",
        "見積もりは1万8500ドル。",
        "Marta가 2031년 3월 17일까지 결정합니다.",
    ],
    ANGEBOT: [
        "Angebot offen, Entscheidung ausstehend.",
        "Herr Müller prüft den Preis von 18.500 Euro bis Mitte März.",
        "Nächster Schritt: Zusage von Jörg Müller abwarten.",
        "Es ist offen, ob der Kunde Rabatt bekommt.",
        "The quote is €18,500, and Joerg Mueller decides by 2031-03-17.",
        "The decision is with Jorg Muller.",
    ],
    DEVIS: [
        "Hélène Dubois répond avant le 1 avril pour 18 500 euros.",
        "Devis : 18,5 k€. Réponse de Mme Dubois attendue.",
        "The quote for Helene is EUR 18,500, due April 1.",
    ],
    MITSUMORI: [
        "見積額は1,850,000円で、回答期限は3月17日。",
        "The quote to Marta is ¥1.85 million, with a reply by 2031-03-17.",
    ],
    "Budget is $1.2M, up fifteen percent.": [
        "It is 1,200,000 dollars, up 15%.",
        "Es sind 1,2 Mio.",
    ],
    "They run twenty-two sailings and a hundred buses.": ["There are 22 sailings and 100 buses."],
    "Sie beliefern vierzehn Cafés.": ["Sie beliefern 14 Cafés."],
    "Call at 2:30pm for 45 minutes.": ["Call at 14:30 for 45m.", "Anruf ist um 14.30 Uhr."],
    "The pipe is 40 m long, and costs CHF 1'250.50.": ["It is 40 metres, for 1250.5 francs."],
    "The fee is ₹1,85,000.": ["The fee is 185,000 rupees."],
    "The fee is 4800.": ["The fee is $4,800."],
    "See https://www.example.com/a/ and Søren.": ["See https://example.com/a with Soren."],
    "Марта Орлен ждёт.": ["Встреча с Мартой Орлен прошла."],
    "Марта Орлен и Павел ждут 500000 руб.": ["Мартой Орлен и Павлом, 500 тыс. руб. до 4 марта."],
    "Marta Kowalska i Paweł czekają.": ["Decyzja Marty Kowalskiej zapadnie z Pawłem."],
    "The workshop runs 12-14 March, or May 20–22.": ["It starts on 12 March, or ends on May 22."],
    "audit window jun1-nov30, for 2023-25": ["From June 1 to November 30, for 2023 to 2025."],
    "Jahre 23-25": ["For 2023 to 2025."],
    "Son 18000 EUR, de 2000000.": ["Son 18 mil euros.", "Het is € 2 miljoen.", "It is 20 lakh."],
    "견적은 35000000원.": ["견적은 3천500만 원."],
    "Angebot raus. Vertrag prüfen.": ["Angebot versandt, Vertragsprüfung steht aus."],
    "In the United Kingdom and France, they want a statement of work from acme.com/uk.": [
        "The UK and French arms of acme.com want an SOW."
    ],
    "launch slips to 4/14, ch2 due 15.5.": ["It is April 14, and Chapter 2 is due on 15 May."],
    "client since Aug '25, FY33 plan": ["A client since August 2025, with a plan for 2033."],
    "list 629k, they offered 615": ["They offered $615,000, or 615k."],
    "budget 1.5 mdp": ["Son 1.5 millones."],
    "moving to QBO, ads on ig + fb, NYC at xmas": [
        "They use QuickBooks Online, Instagram and Facebook, and see New York at Christmas."
    ],
    "start Apr 12, pushed by a week; recheck in 2 wks": ["It is 19 April, or March 18."],
    "their mtg is on the 18th, ours thurs": [
        "Theirs is on 18 March, and ours on Thursday 6 March."
    ],
    "the directors met": ["It went to the Board."],
    "Half is paid, for 2027-2028.": ["For 2027/28, 50% is paid."],
}
INVENTED = [
    (QUOTE, "The quote went to Gregor.", ["Gregor"]),
    (QUOTE, "Send it to Gregor", ["Gregor"]),
    (QUOTE, "Gregor Mann approved it.", ["Mann"]),
    (QUOTE, "It is with Marta Kowalski.", ["Kowalski"]),
    (QUOTE, "It is with Martin.", ["Martin"]),
    (QUOTE, "It is with Dr. Mann.", ["Mann"]),
    (QUOTE, "On 2031-03-04 Gregor rang.", ["Gregor"]),
    (QUOTE, "PayPal holds the money.", ["PayPal"]),
    (QUOTE, "The quote is $15,800.", ["15,800"]),
    (QUOTE, "The quote is $185,000.", ["185,000"]),
    (QUOTE, "The quote is $18.5M.", ["18.5M"]),
    (QUOTE, "The quote is twenty thousand dollars.", ["twenty thousand"]),
    (QUOTE, "The quote is €18,500.", ["euros"]),
    (QUOTE, "They get 10% off, and $17 back.", ["10", "17"]),
    (QUOTE, "They have 40 shops and 90 open tasks.", ["40", "90"]),
    (QUOTE, "She decides by 2031-03-18.", ["2031-03-18"]),
    (QUOTE, "She decides by March 17, 2032.", ["March 17, 2032"]),
    (QUOTE, "She decides by 5 April.", ["5 April"]),
    (QUOTE, "She decides in June, on a Friday.", ["June", "Friday"]),
    (QUOTE, "Pay at https://example.com/pay.", ["https://example.com/pay"]),
    (QUOTE, "Write to marta@example.com.", ["marta@example.com"]),
    (QUOTE, "Pay at example.com/pay, or through eBay.", ["example.com/pay", "eBay"]),
    (QUOTE, "It is ₹18,500, or five dollars.", ["five", "rupees"]),
    (QUOTE, "Решение будет 3 мая.", ["3 мая"]),
    ("It runs 18 months, from 14:00.", "It is $14, at 18% off.", ["14", "18"]),
    ("Бюджет 500 руб.", "Бюджет 500 млн руб.", ["500 млн"]),
    (ANGEBOT, "Die Zusage kommt von Herrn Schneider.", ["Schneider"]),
    (ANGEBOT, "Der Termin mit Petra Schneider ist offen.", ["Petra Schneider"]),
    (ANGEBOT, "Die Nordwind GmbH zahlt 19.500 € am 3. Mai.", ["3. Mai", "19.500", "Nordwind"]),
    (DEVIS, "Le devis de 19 500 € attend Pierre.", ["19 500", "Pierre"]),
    (MITSUMORI, "担当はGregorで200万円、4月2日まで。", ["4月2日", "200 万", "Gregor"]),
]


def grounds(text, **options):
    source = Source("a", SourceType.PASSAGE, "day.md", 1, text, "day", dt.date(2031, 3, 4))
    return Grounds([source], **options)


@pytest.mark.parametrize(("source", "said"), [(s, said) for s in TRUE for said in TRUE[s]])
def test_a_true_fact_in_another_spelling_passes(source, said):
    assert grounds(source).missing(said) == []


def test_one_source_may_move_a_day_that_another_gives_in_figures():
    texts = ("cutover 4/14", "cutover slips a wk")
    day = dt.date(2031, 3, 4)
    both = Grounds([Source(t, SourceType.PASSAGE, "day.md", 1, t, "day", day) for t in texts])
    assert both.missing("It is on April 21.") == []
    assert both.missing("It is on April 22.") == ["April 22"]


@pytest.mark.parametrize(("source", "said", "terms"), INVENTED)
def test_an_invented_term_is_named_and_no_other(source, said, terms):
    assert grounds(source).missing(said) == terms


def test_nouns_keep_their_capitals_when_the_kind_asks_for_german():
    assert grounds(QUOTE, language="German").missing("Angebot gesendet, Zusage offen.") == []


@given(st.text("0123456789 .,:-/'kmMK$€%年月日万AbÉİſ٣²\n@", max_size=30))
def test_any_text_is_grounded_in_itself(text):
    assert grounds(text).missing(text) == []


@pytest.mark.parametrize(
    ("text", "cited", "expected"),
    [
        ("An $18,500 quote is with Marta, until 2031-03-17", "a", True),
        ("An $18,500 quote is with Marta, until 2031-03-17", "b", False),
        ("The $18,500 quote is with Marta until 18 March.", "a", False),
        ("The $19,000 quote is with Marta until 2031-03-17.", "a", False),
        ("The $18,500 quote is with Gregor until 2031-03-17.", "a", False),
        ("The $18,500 quote is not with Marta until 2031-03-17.", "a", False),
        ("The $18,500 quote isn't with Marta until 2031-03-17.", "a", False),
        ("The $18,500 quote was with Marta until 2031-03-17.", "a", False),
        ("The $18,500 invoice is with Marta until 2031-03-17.", "a", False),
    ],
)
def test_a_rewording_differs_only_in_articles_and_punctuation(text, cited, expected):
    old = Reply(Claim("The $18,500 quote is with Marta until 2031-03-17.", ("a",)), ())
    assert is_rewording(old, Reply(Claim(text, (cited,)), ())) is expected
