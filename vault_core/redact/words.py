"""The words that follow "password" when people only talk about one."""

from bisect import bisect_left
from functools import cache

_TALK = """
a about above absent accept access accidentally actual actually add after again against all allow almost
alone along alphanumeric already also alway always ambiguous an and another any anymore anything anyway
anywhere apparently appear apply arbitrary are around as ask at attach automatic automatically available
back bad bake basically be because been before behind being below best better between big blank block both
bound broken built but by call can cannot case certainly change character check choose chosen clean clear
cleartext close common compare complete complex compromise confidential configure confirm consistent
constant contain copy correct could create critical current custom default define definitely delete depend
deprecate derive different digit direct disable display do does done down drop due dummy during each easy
echo either else elsewhere email emit empty enable encode encrypt enforce enough ensure enter equal even
ever every everywhere exact example exist expect expire explicit expose fail fake far fetch few fill final
fine first fix follow for forgot forgotten forward found fresh from full generate get give given go gone
good got grab great guess had handle hard hardcode has hash have held her here hidden hide high his hold how
however identical if ignore immutable implement important in include incomplete inconsistent incorrect
indeed inherit inject inline insecure insert inside instead insufficient into invalid irrelevant is issue it
its just keep kept known large last later leak least leave left legacy length less let letter like likely
limit literal live load lock long longer look lost low lowercase made make malformed manage mandatory manual
many mask match max maximum may maybe mean meant merely might min minimum mismatch miss more most move much
must my necessary need neither never new next no none nor normal normalize not nothing now nowhere number
numeric obsolete obvious of off often ok okay old omit on once one only onto open optional or other our out
outside over overridden overwritten own part pass paste pepper per perhaps persist pick place placeholder
plain plaintext please plus possible present prevent previous print private probably problem prompt proper
protect provide public pull push put query quite random rather raw read ready real really receive redact
redirect reject remain remove rename replace require reset retrieve return reuse revoke right rotate run
safe salt same sample sanitize save secure see seem seen send sensitive sent separate serialize set share
ship shorter should show shown simple simply since skip small so some something sometimes somewhere soon
special specific stale standard start static stay still stolen store strength stronger stuck such supply
support sure symbol sync take taken temporary than that the their them then there therefore these they this
those though three through time to today toggle too trim trivial truncate trust try twice two unavailable
unchanged undefined under unencrypted unique unknown unless unnecessary unsafe unset unsupported until
unused up update upload upon uppercase us use useless usual valid validate verify very via visible
vulnerable want was way we weak well went were what whatever when where whether which while who whole why
will wipe with within without work would wrap write written wrong yes yet you your yours
"""
_CODE = """
1password 2fa account action admin api app application arg argon2 argon2id argument argv array ascii assert
async attr attribute auth authentication authorization auto await aws azure base base32 base58 base64
base64url basic bcrypt bearer binary bit bitwarden body bool boolean branch break browser buffer bug button
byte cache callback cfg char charfield class cli client code column command commit component conf config
conn connection console const context continue cookie core cred credential crypto csrf ctx data database db
decode decrypt def description dev dict digest directory disk doc docker dotenv dto e2e ec2 ed25519 element
elif email endpoint entry enum env environ environment error es256 event except extra factory faker false
field file fixture flag flow form format func function generator getenv getpass git github gitlab global
google handler header helper hex hint hmac host hs256 hs512 html http i18n id identifier implementation
import index info input instance int integer integration interface item java joi json jwt k8s key keychain
keyring keystore kubernetes kwarg label lambda lastpass level line link list local log logic login manager
map md5 memory message meta method middleware mock model module name nil node null nullable oauth oauth2 obj
object oidc onepassword option opts os output p256 page param parameter parse passcode passphrase passwd
password path pattern payload pbkdf2 pem phrase pin pkcs12 pkcs8 policy process prod production profile
project prop property provider pwd query raise readme record recovery redis ref reference refresh regex
registration remote repo req request res response result route row rs256 rsa rule runtime s3 schema scope
screen script scrypt secp256k1 secret secretstr securestring self server service session setting setup sha1
sha256 sha384 sha512 shell side sign signup site source sql src ssh ssm stage state status stdin step
storage str string stub sys system table target tbd team temp terminal terraform test text title tmp todo
token totp true type uint8 uint8array unicode url user username utf16 utf8 util uuid uuid4 v1 v2 v3 v4 val
validation validator value var varchar variable vault version view void web window x509 yaml yield yup zod
"""
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly")
# No list holds every participle and adjective, and few people choose one for a password.
_GRAMMAR = ("ed", "ing", "ly", "able", "ible", "tion", "sion", "ment", "less", "ive", "ous", "ical")


@cache
def _listed() -> list[str]:
    return sorted({*_TALK.split(), *_CODE.split()})


def _nearest(word: str) -> str:
    words = _listed()
    return words[min(bisect_left(words, word), len(words) - 1)]


def is_ordinary(word: str) -> bool:
    """True for the start of an ordinary word too, so that cutting a text cannot make a secret of one."""
    word = word.lower()
    if _nearest(word).startswith(word) or (len(word) > 5 and word.isalpha() and word.endswith(_GRAMMAR)):
        return True
    for size in (1, 2, 3):
        stem, ending = word[:-size], word[-size:]
        if len(stem) < 2 or not any(known.startswith(ending) for known in _ENDINGS):
            continue
        if _nearest(stem) == stem or _nearest(stem + "e") == stem + "e":
            return True
    return False
