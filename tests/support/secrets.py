"""Fake secrets, assembled at run time so that the repository holds no token. Same seed, same secret."""

import base64
import json
import random
import string

ALNUM = string.ascii_letters + string.digits
URLSAFE = ALNUM + "_-"
HEX = "0123456789abcdef"


def noise(length, alphabet=ALNUM, seed=0):
    return "".join(random.Random(f"{seed} {length}").choices(alphabet, k=length))


def github_token(seed=0):
    return "ghp" + "_" + noise(36, seed=seed)


def aws_key(seed=0):
    return "AK" + "IA" + noise(16, string.ascii_uppercase + "234567", seed)


def aws_secret(seed=0):
    return noise(40, ALNUM + "+/", seed)


def anthropic_key(seed=0):
    return "sk-" + "ant-api03-" + noise(93, URLSAFE, seed) + "AA"


def openai_key(seed=0):
    return "sk-" + "proj-" + noise(120, URLSAFE, seed)


def stripe_key(seed=0):
    return "sk_" + "live_" + noise(32, seed=seed)


def slack_token(seed=0):
    return "-".join(
        ["xox" + "b", noise(12, string.digits, seed), noise(13, string.digits, seed), noise(24, seed=seed)]
    )


def jwt(seed=0):
    parts = [{"alg": "HS256", "typ": "JWT"}, {"sub": noise(8, seed=seed)}]
    encoded = [base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts]
    return ".".join([*encoded, noise(43, URLSAFE, seed)])


def password(seed=0):
    return noise(5, string.ascii_letters, seed) + noise(2, string.digits, seed) + "#" + noise(6, seed=seed)


def private_key(seed=0, kind="RSA "):
    lines = [noise(64, ALNUM + "+/", f"{seed} {line}") for line in range(6)]
    name = f"{kind}PRIVATE" + " KEY"
    return "\n".join(
        [f"-----BEGIN {name}-----", *lines, noise(10, seed=seed) + "==", f"-----END {name}-----"]
    )


def vendor_tokens(seed=0):
    """One token of each shape that is known without a label, by vendor."""

    def of(length, alphabet=ALNUM):
        return noise(length, alphabet, seed)

    return {
        "Anthropic": anthropic_key(seed),
        "OpenAI": openai_key(seed),
        "OpenAI, legacy": "sk-" + of(48),
        "OpenRouter": "sk-" + "or-v1-" + of(64, HEX),
        "GitHub": github_token(seed),
        "GitHub, fine-grained": "github" + "_pat_11" + of(20) + "_" + of(59),
        "GitLab": "glpat" + "-" + of(20, URLSAFE),
        "GitLab runner": "glrt" + "-" + of(26),
        "AWS": aws_key(seed),
        "Google": "AI" + "za" + of(35, URLSAFE),
        "Google OAuth": "ya29" + "." + of(90, URLSAFE),
        "Slack": slack_token(seed),
        "Stripe": stripe_key(seed),
        "Stripe webhook": "whsec" + "_" + of(32),
        "npm": "npm" + "_" + of(36),
        "PyPI": "pypi-" + "AgEIcHlwaS5vcmc" + of(90, URLSAFE),
        "Hugging Face": "hf" + "_" + of(34, string.ascii_letters),
        "SendGrid": "SG" + "." + of(22, URLSAFE) + "." + of(43, URLSAFE),
        "Twilio": "SK" + of(32, HEX),
        "Azure AD": of(3) + "8Q" + "~" + of(34),
        "Azure": of(52) + "JQQJ" + "99" + of(26),
        "Discord": "M" + of(25) + "." + of(6) + "." + of(38),
        "Telegram": of(10, string.digits) + ":A" + "A" + of(33, URLSAFE),
        "Mailchimp": of(32, HEX) + "-us" + "14",
        "Artifactory": "AKC" + "p" + of(69),
        "Square": "sq0" + "csp-" + of(43),
        "Docker": "dckr" + "_pat_" + of(27),
        "Vault": "hvs" + "." + of(90, URLSAFE),
        "Groq": "gsk" + "_" + of(52),
        "DigitalOcean": "dop" + "_v1_" + of(64, HEX),
        "Terraform": of(14) + ".atlas" + "v1." + of(67),
        "JWT": jwt(seed),
    }
