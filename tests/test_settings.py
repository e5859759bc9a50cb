import pytest

from notesync.config.account import account_file, read_account
from notesync.config.editor import Editor
from notesync.config.settings import parse_settings
from notesync.errors import UsageError


def parsed(text):
    return parse_settings(text.encode(), Editor())


def test_an_empty_file_has_the_defaults():
    settings = parsed("")
    assert list(settings.kinds) == ["client", "project", "person"]
    assert [settings.age_out(s) for s in ("active", "paused", "churned", "odd", "")] == [
        7,
        30,
        None,
        30,
        None,
    ]


def test_a_bom_and_crlf_change_nothing():
    assert parsed("\ufeff[timing]\r\nburst = 2\r\n") == parsed("[timing]\nburst = 2\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ignore = [", "not valid TOML"),
        ('ignor = ["a"]', "Did you mean `ignore`"),
        ('ignore = "Diary/"', "Expected a list"),
        ('ignore = ["./Diary"]', "can match nothing"),
        ("[timing]\nburst = 0", "timing.burst"),
        ('[age_out_days]\nactive = "soon"', 'or "never"'),
        ('provider = "anthropic"', "vaults get cloned and shared"),
        ('base_url = "http://example.invalid"', "vaults get cloned and shared"),
        ("[budget]\nusd = 1000", "vaults get cloned and shared"),
        ('[kinds.client]\nmodel = "big"', "no setting `kinds.client.model`"),
        ('[kinds.company]\nnote = "../Out.md"', "inside the vault"),
        ('[kinds.company]\nnote = "/etc/Out.md"', "inside the vault"),
        ('[kinds.brief]\nnote = "B.md"\nat = "25:00"', "not a time"),
        ('[kinds.brief]\nat = "07:00"', "no `note`"),
        ('[kinds.client]\nproperty = "status"', "cannot write the property"),
        (
            '[kinds.a]\nnote = "A.md"\nfrom = ["b"]\n[kinds.b]\nnote = "B.md"\nfrom = ["a"]',
            "built from each other",
        ),
    ],
)
def test_a_wrong_setting_is_refused_with_a_remedy(text, message):
    with pytest.raises(UsageError, match=message) as refusal:
        parsed(text)
    assert refusal.value.remedy


def test_the_environment_overrides_the_users_file(monkeypatch):
    assert read_account().provider == "digest"
    account_file().parent.mkdir(parents=True)
    account_file().write_text('provider = "anthropic"\n[models]\nbrief = "big"\n')
    assert read_account().model == "claude-haiku-5-5"
    monkeypatch.setenv("NOTESYNC_MODEL", "small")
    assert [read_account().model_for(kind) for kind in ("brief", "client")] == ["big", "small"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("me\u00a0= 'Ann'", "no-break"),
        ("```toml\nme = 'Ann'\n```", "code fence"),
        ("me = “A”", "quotes"),
    ],
)
def test_what_came_along_with_pasted_settings_is_named(text, cause):
    with pytest.raises(UsageError, match=cause):
        parse_settings(text.encode(), Editor())
