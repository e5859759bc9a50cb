"""A secret's value is masked, the rest of its line stays, and little else is touched."""

import json
from statistics import mean

import pytest

from notesync.privacy.text import secrets
from tests.reading.shelf import beside_client, texts_in
from tests.world import DAILY

# Made up, and put together here so that no scanner takes this file for a leak.
NOISE = "q7Lm2Xv9Rt4Kd8Wn3Hs6Bz1Jc5Fy0PgUa2Ee7Ni4Oo9T"
KEY_LINES = [NOISE + "Zx81", NOISE[::-1] + "Yw72", "Qk9=="]
PRIVATE_KEY = "\n".join(
    ["-----BEGIN RSA PRIVATE" + " KEY-----", *KEY_LINES, "-----END RSA PRIVATE KEY-----"]
)
MASKED = [
    *(
        (line, "Tr0ub4dor&3x")
        for line in (
            "admin password is {}",
            "the password they gave me is {}",
            "the password for the [[Orlen Bakery]] shop admin panel is {}",
            "admin password is {}, says Ilse",
            "the password for the staging site is now {}.",
            "Password: {}",
            "**Password:** {}",
            "**Password**: `{}`",
            "password (wifi) - {}",
            "password {} works",
            "changed the password to {}",
            "pw={}",
            "pass: {}",
            "DB_PASSWORD={}",
            '"adminPassword": "{}"',
            "WLAN-Passwort lautet {}",
            "login: admin / {}",
            "the password is\n{}",
            "[password:: {}]",
            "postgres://app:{}@db.example.com/shop",
            "secret = {}",
            "SMTP_PASSWORD_EU={}",
            "Kennwort Webshop: {}",
            "==password==: {}",
            "<password>{}</password>",
            "she said the password\nis {}",
            "password changed from {} to {}",
            "Login: Admin / {}",
            "smtp://ilse@example.com:{}@example.com",
            "## Wifi password\n\n{}\n\nAsk Ilse.",
            "- Password\n  - {}\n- build2031x",
            "## Passwords\n- User: ilse2031\n- Shop: {}\n- Bank - `{}`\n## Builds\n- a: build2031x",
        )
    ),
    ("the password is sunshine", "sunshine"),
    ("changed the password to otterpaddle because I forgot it", "otterpaddle"),
    ("the pin's 1908", "1908"),
    ("password: marmalade until Friday", "marmalade"),
    ("password: marmalade / user bob", "marmalade"),
    ("password is purple monkey", "purple monkey"),
    ("Passwort ist Frühling", "Frühling"),
    ("password: red dog barks", "red dog barks"),
    ("Passwort: Frühling", "Frühling"),
    ("пароль: солнышко", "солнышко"),
    ("password: purple monkey", "purple monkey"),
    ("password: marmalade 🙂", "marmalade"),
    ("password: marmalade ^ab12cd", "marmalade"),
    ("password: p@ss.word", "p@ss.word"),
    ("password is ORLEN-123", "ORLEN-123"),
    ("password: manchesterunited", "manchesterunited"),
    ("alarm code (back door) 2014", "2014"),
    ("door code for the back gate #4821", "#4821"),
    ("the wifi password is sunshine and the door is open", "sunshine"),
    ("passphrase: correct horse battery staple", "correct horse battery staple"),
    ('password is "open the gate"', "open the gate"),
    ("password: p*ss_w*rd<b>", "p*ss_w*rd<b>"),
    ("ftp://ilse:sunshine@example.com", "sunshine"),
    ("https://example.com/feed?a=1&access_token={}&b=2", NOISE),
    ("the password to the router is: swordfish", "swordfish"),
    ("user: ilse pass: swordfish", "swordfish"),
    ("credentials: admin / swordfish", "swordfish"),
    ("Password: lightning", "lightning"),
    ("client_secret=abcdefghij", "abcdefghij"),
    ("https://{}@example.com/shop.git", NOISE),
    ("password hunter2", "hunter2"),
    ("password p@ssword", "p@ssword"),
    ('password "swordfish"', "swordfish"),
    ("wifi password swordfish", "swordfish"),
    ("user ilse password swordfish", "swordfish"),
    ("portal pw swordfish, ask Ilse", "swordfish"),
    ("user ilse pass hunter2", "hunter2"),
    ("secret: swordfish", "swordfish"),
    *((f"https://example.com/?{n}={{}}&b=2", NOISE) for n in ("key", "authToken", "passcode")),
    ("https://example.com/cb#id_token={}&b=2", NOISE),
    ("Passwort WLAN: sonnenblume", "sonnenblume"),
    ("## Password\nsunshine", "sunshine"),
    ("passphrase: {}. Ask Ilse", "9 owls under the bridge"),
    ("seed phrase: {}", "able about above acid also arm army art ask atom aunt auto"),
    ("## Recovery codes\n- {}", "4f2a-91bc 0d7e-55aa"),
    ("password: {}", "12345$"),
    ("backup codes: {}, printed", "4f2a-91bc, 0d7e-55aa 1234 5678"),
    ("the PIN is 4821", "4821"),
    ("API key: {}", "9f8e7d6c5b4a39281706f5e4d3c2b1a0"),
    ("Authorization: Bearer {}", NOISE),
    ("AWS_SECRET_ACCESS_KEY={}", NOISE[:20] + "/" + NOISE[20:39]),
    *(
        ("use {} for now", key)
        for key in (
            "sk-ant-api03-" + NOISE,
            "sk-proj-" + NOISE,
            "ghp_" + NOISE[:36],
            "ghp\\_" + NOISE[:36],
            "sk_live_" + NOISE[:24],
            "AKIA" + NOISE[:16].upper(),
            "AIza" + NOISE[:35],
            "xoxb-" + "1234567890-1234567890-" + NOISE[:24],
            f"SG.{NOISE[:22]}.{NOISE[:43]}",
            f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{NOISE}",
            "DE89 3704 0044 0532 0130 00",
            "GB82WEST12345698765432",
            "be68 5390 0754 7034",
            "4111 1111 1111 1111",
            "5555-5555-5555-4444",
            "378282246310005",
        )
    ),
    ("their card is {} until May", "4111 1111\n1111 1111"),
    ("pay into\n> {} please", "DE89 3704 0044 0532\n> 0130 00"),
    ("side gate code {}, then left", "7731#"),
    ("Ilse's passport no. {} runs out", "C01X00T47"),
    ("Steuer-ID: {}", "86 095 742 719"),
    ("smtpPasswordStaging={}", "Kq81mmz0"),
    ("el wifi tiene la contraseña {}", "Girasol#8"),
    ("后台密码{}，勿转发", "Qiu7788x"),
    *(
        ("paste {} into the form", key)
        for key in (
            "SK" + "9f8e7d6c5b4a39281706f5e4d3c2b1a0",
            f"pat{NOISE[:14]}.{'9f8e7d6c5b4a3928' * 4}",
            "pat-eu1-" + "6500aaaa-0b1c-4d2e-8f30-a1b2c3d4e5f6",
            f"ATATT3{NOISE}_{NOISE[::-1]}=A1B2C3D4",
            "figd_" + NOISE[:40],
            "sbp_" + "9f8e7d6c5b" * 4,
        )
    ),
    ("card 4111 1111 1111 1111 12/29", "4111 1111 1111 1111"),
    ("card number: 4111 1111 1111 1112", "4111 1111 1111 1112"),
]
ORDINARY = [
    "The password that they sent is wrong. The server is srv01prod",
    "The password page is broken",
    "Their password was reset on Monday",
    "The password is in 1Password",
    "Password: see the shared vault",
    "Password: [[Logins]]",
    "password reset 2031-03-04 at 9:30, ticket PROJ-1234, $1,200",
    "The password is 12 characters long",
    "password = ${DB_PASSWORD}",
    "the API key is missing",
    "The key is Q3-2031 revenue; the secret is patience",
    "Order 1234 5678 9012 3456, invoice 2031-0042, phone +49 30 1234 5678",
    "risk-assessment-for-the-second-quarter and getUserAccountSettingsForBilling",
    "Add a key to the settings [#45](https://example.com/shop/pull/45x9)",
    "ssh://git@example.com/shop.git",
    "See [[Tern 9f8e7d6c5b4a39281706f5e4d3c2b1a0]] and ((6500aaaa-0000-4000-8000-000000000001))",
    "See [Tern](Tern%209f8e7d6c5b4a39281706f5e4d3c2b1a0.md) on shopping for 4000 spinners",
]


@pytest.mark.parametrize(("line", "secret"), MASKED)
def test_the_value_is_masked_and_its_line_stays(line, secret):
    masked = secrets.masked(line.replace("{}", secret))
    assert secret not in masked and secret.split()[-1] not in masked
    assert masked.startswith(line.replace(secret, "{}").partition("{}")[0][:9])
    assert not secrets.find(masked)


@pytest.mark.parametrize("line", ORDINARY)
def test_what_only_speaks_of_a_secret_stays(line):
    assert secrets.masked(line) == line


def test_the_labelled_lines(public_data):
    lines = (public_data / "cases/secrets.jsonl").read_bytes().splitlines()
    cases = [(secrets.masked(case["line"]), case) for case in map(json.loads, lines)]
    assert mean(case["secret"] not in masked for masked, case in cases if case["secret"]) >= 0.95
    assert mean(case["keep"] in masked for masked, case in cases if not case["secret"]) >= 0.8


@pytest.mark.parametrize(
    "text",
    [
        "---\nclient: Orlen Bakery\npassword: sunshine\n---\n",
        "---\nclient: Orlen Bakery\nwifi:\n  password: sunshine\n---\n",
        "---\nclient: Orlen Bakery\ntitle: The password is sunshine\n---\n",
        "client:: [[Orlen Bakery]]\nadmin-password:: sunshine\n",
        "## Password: sunshine\n\n[[Orlen Bakery]] rang.\n",
        "- [[Orlen Bakery]]\n  - Password:\n    - sunshine\n",
        "| Client | Admin password |\n|---|---|\n| [[Orlen Bakery\\|Orlen]] | sunshine |\n",
        "| [[Orlen Bakery]] | |\n|---|---|\n| Password | sunshine |\n",
        "## [[Orlen Bakery]]\nRecovery codes:\n1. 4f2a-91bc\n2. sunshine-55a\n",
        "---\nclient: Orlen Bakery\npassword_shop: sunshine99\n---\n",
        "| Client | Login |\n|---|---|\n| [[Orlen Bakery]] | ilse / sunshine9 |\n",
        "## [[Orlen Bakery]]\n```\nPASSWORD=sunshine\n```\n",
        "[[Orlen Bakery]] pass%%x%%word is sunshine\n",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_it_is_masked_wherever_it_stands(text, newline):
    sources = repr(beside_client(text.replace("\n", newline), "Logins.md").sources())
    assert "[masked]" in sources
    assert "sunshine" not in sources


@pytest.mark.parametrize("columns", ["name,url,username,password", "name,uri,user,login_password"])
def test_a_password_managers_export_keeps_its_other_columns(columns):
    (row,) = texts_in(f"{columns}\nOrlen Bakery,orlen.example,ilse,sunshine\n", "Logins.csv")
    assert row.endswith("ilse; " + columns.rpartition(",")[2] + ": [masked]")


@pytest.mark.parametrize(
    "key",
    [
        PRIVATE_KEY,
        f"```\n{PRIVATE_KEY}\n```",
        PRIVATE_KEY.replace("\n", "\n\n"),
        PRIVATE_KEY.replace("\n", "\\n"),
        "> " + PRIVATE_KEY.replace("\n", "\n> "),
        PRIVATE_KEY.partition("\nQk9")[0],
    ],
)
def test_a_private_key_is_masked_whole_and_moves_no_line(key):
    text = f"## [[Orlen Bakery]]\n\n{key}\n\nThey paid.\n"
    shelf = beside_client(text)
    assert not any(line[:8] in repr(shelf.sources()) for line in KEY_LINES)
    assert (shelf.sources()[-1].text, shelf.sources()[-1].line) == ("They paid.", text.count("\n"))
    assert [(part.line, part.what) for part in shelf.extracts[DAILY].withheld] == [
        (text.count("\n", 0, text.index("BEGIN")) + 1, "private key")
    ]


def test_an_old_and_a_new_password_are_both_masked():
    line = "changed the password from {} to {} for Tern"
    assert secrets.masked(line.format("Old11abc", "Hunter23x")) == line.format(*["[masked]"] * 2)
