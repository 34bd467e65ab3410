import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitherto.extract.secrets import mask_secrets

# Built from parts, so that no scanner takes this file for a leak.
TAIL = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
KEY_LINE = "PRIVATE KEY-----"
SECRETS = [
    *(prefix + TAIL for prefix in ("sk-", "sk-proj-", "sk-ant-api03-", "sk_live_", "ghp_")),
    *(prefix + TAIL for prefix in ("github_pat_", "glpat-", "xoxb-123-", "AIza", "hf_", "npm_")),
    "AKIA" + "ABCDEFGH12345678",
    f"eyJ{TAIL}.eyJ{TAIL}.{TAIL}",
    f"-----BEGIN RSA {KEY_LINE}\nProc-Type: 4\n{TAIL}\nab==\n-----END RSA {KEY_LINE}",
    f"-----BEGIN OPENSSH {KEY_LINE}\n{TAIL}\n{TAIL}",
    "4242424242424242",
    "4111 1111 1111 1111",
    "5555-5555-5555-4444",
    "3782 822463 10005",
]


@pytest.mark.parametrize("secret", SECRETS, ids=range(len(SECRETS)))
def test_a_secret_goes_and_its_sentence_stays(secret):
    assert mask_secrets(f"Use {secret}, then deploy.") == "Use [secret], then deploy."


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("redis://:p@ss@cache:6379/0", "redis://:[secret]@cache:6379/0"),
        ("DB_PASSWORD=swordfish make", "DB_PASSWORD=[secret] make"),
        ("My password is hunter22.", "My password is [secret]."),
        (f'{{"api_key": "{TAIL}"}}', '{"api_key": "[secret]"}'),
        (f"Authorization: Bearer {TAIL}", "Authorization: Bearer [secret]"),
        (f"https://x.test/?access_token={TAIL}&p=2", "https://x.test/?access_token=[secret]&p=2"),
        ("4242 4242 4242 4242 12/29", "[secret] 12/29"),
        (f"密钥是sk-{TAIL}。", "密钥是[secret]。"),
    ],
)
def test_a_secret_is_known_by_its_place(text, masked):
    assert mask_secrets(text) == masked
    assert mask_secrets(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "123e4567-e89b-12d3-a456-426614174000 and 42424242-4242-4242-4242-424242424242",
        "at 1767225600000, 1767225600000008 or 20260314093000 on 2026-03-14T09:30:00Z",
        "call +4915123456789 or +1 415 555 0132",
        "order 4242424242424241, ratio 0.4242424242424242",
        "task-force-on-the-long-term-plan uses sk-learn-compatible-estimators",
        "The password is required. The secret is patience. api_key=os.environ['KEY']",
        "password: ${DB_PASSWORD}; the API key is OPENAI_API_KEY_V2",
        "https://example.test:8080/a@b and ssh://git@example.test/repo",
        "the bearer responsibilities-and-duties",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask_secrets(text) == text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*SECRETS, " ", "\n", "password=", "a://u:", "@", "Bearer "])))
def test_masking_twice_changes_nothing_more(parts):
    once = mask_secrets(" ".join(parts))
    assert mask_secrets(once) == once
