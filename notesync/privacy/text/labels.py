"""The words that name a secret, in prose, properties, columns and addresses alike."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cache

from msgspec import Struct


class Sort(Enum):
    """What the value of a label can look like."""

    PASSWORD = auto()  # anything, even a plain word
    PHRASE = auto()  # several plain words
    KEY = auto()  # anything but a plain word
    NUMBER = auto()  # digits, perhaps with letters
    # These have everyday meanings too, so the value must look the part.
    MAYBE_KEY = auto()
    MAYBE_NUMBER = auto()


# A space stands for any separator, or none.
_LABELS = {
    Sort.PASSWORD: """password, passwd, pass code, pwd, pw, wifi key, passwort, kennwort,
        mot de passe, mdp, security question, security answer, memorable word, pasword, passord,
        contraseña, contrasena, senha, palavra passe, wachtwoord, lösenord,
        adgangskode, kodeord, salasana, hasło, haslo, heslo, jelszó, parola, parolă, şifre,
        kata sandi, mật khẩu, κωδικός, пароль, парола, סיסמה, סיסמא, كلمة المرور, كلمة السر,
        رمز عبور, पासवर्ड, รหัสผ่าน, 密码, 密碼, 口令, パスワード, 비밀번호, 비번, 암호""",
    Sort.PHRASE: """pass phrase, wallet seed, seed phrase, seed words, recovery phrase,
        recovery words, secret phrase, mnemonic, frase semilla,
        phrase de récupération, phrase secrète, wiederherstellungsphrase""",
    Sort.KEY: """api key, api token, api secret, access key, access token, auth token,
        refresh token, secret key, client secret, private key, license key, licence key,
        product key, recovery key, recovery code, backup code, totp, otp, 2fa, mfa,
        lizenzschlüssel, api schlüssel, wlan schlüssel, wiederherstellungscode, clé api,
        codes de secours, clave, chave api, 密钥, 验证码, apiキー""",
    Sort.NUMBER: """pin, puk, cvv, cvc, security code, door code, gate code, alarm code, safe code,
        entry code, access code, lock code, key code, key pad, key safe, lock box, padlock,
        geheimzahl, türcode, torcode, zugangscode, alarmcode, tresorcode, digicode, portkod,
        dørkode, ovikoodi, pincode, deurcode, toegangscode, пин, домофон, 暗証番号, 门禁,
        card number, card no, credit card, debit card, iban, account number, account no, sort code,
        routing number, kartennummer, kreditkarte, kontonummer,
        ssn, social security, national insurance, ni number, ni no, nino, nhs number, passport,
        national id, id number, id no, id card, tax id, tax number, tax file number, tfn,
        licence number, license number, driving licence, driver's license, drivers license,
        drivers licence, driver's licence, medicare,
        aadhaar, nric, steuer id, steuernummer, ausweis, reisepass, passnummer,
        sozialversicherung, ahv, passeport, sécurité sociale, sécu, dni, nie, nif, curp, pasaporte,
        cpf, passaporte, codice fiscale, passaporto, bsn, paspoort, pesel, paszport, personnummer,
        fødselsnummer, cpr, henkilötunnus, rodné číslo, kimlik, паспорт, снилс, 身份证, 护照,
        マイナンバー, 주민등록번호""",
    Sort.MAYBE_KEY: """token, secret, key, bearer, authorization, pass, login, credentials, creds,
        encrypted, wifi, wlan, zugangsdaten, schlüssel, clé, chave, chiave, ключ, токен""",
    Sort.MAYBE_NUMBER: """code, alarm, safe, combination, combo, kode, kod, koodi, código, codice,
        tresor, coffre, alarme, alarma, код""",
}
_SHORTEST_INSIDE_A_WORD = 7  # letters: "dbPasswordProd" has a label, and "shopping" has none
_UNSPACED = "\u0e00"  # from here on, scripts set no space between a word and the next
_SPACED = bytes(n if n > 127 or chr(n).isalnum() or n == 10 else 32 for n in range(256))
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Label(Struct, frozen=True):
    start: int
    end: int
    sort: Sort


def labels_in(text: str) -> Iterator[Label]:
    """In order. Of two that begin together, the longer."""
    folded = _folded(text)
    for number, start, end in _finder()(folded):
        spelling, sort = _spellings()[number]
        if _is_long(spelling) and sort not in (Sort.MAYBE_KEY, Sort.MAYBE_NUMBER):
            if text[start - 1 : start] != "1":  # 1Password is a product
                yield Label(start, end, sort)
        elif _is_edge(text, start):
            end += folded.startswith("s", end) and not _is_edge(text, end)
            if _is_edge(text, end):
                yield Label(start, end, sort)


def _is_long(spelling: str) -> bool:
    return len(spelling) >= _SHORTEST_INSIDE_A_WORD or spelling[-1] >= _UNSPACED


def _is_edge(text: str, at: int) -> bool:
    """Of a word, or of a part of one in camel case."""
    around = text[max(at - 1, 0) : at + 1]
    return len(around) < 2 or not around.isalpha() or bool(_HUMP.search(around))


def _folded(text: str) -> str:
    """With the same offsets, in lower case, and with a space for each sign."""
    lower = text.replace("İ", "i").lower()  # the one letter that grows
    return lower.encode(errors="replace").translate(_SPACED).decode()


@cache
def _spellings() -> list[tuple[str, Sort]]:
    return [
        (gap.join(_folded(label).split()), sort)
        for sort, labels in _LABELS.items()
        for label in labels.split(",")
        for gap in ("", " ", "  ", "\n")
    ]


@cache
def _finder() -> Callable[[str], list[tuple[int, int, int]]]:
    from ahocorasick_rs import AhoCorasick, MatchKind

    spellings = [spelling for spelling, _ in _spellings()]
    return AhoCorasick(spellings, MatchKind.LeftmostLongest).find_matches_as_indexes
