"""Made-up lines for the privacy benchmark. Values are built at run time, so no scanner trips on this file.

`«kind»` or `«kind length»` marks a value that must be hidden; `«kind length prefix»` gives it a prefix.
"""

import random
import re
import string
import uuid

_ALPHABETS = {
    "hex": "0123456789abcdef",
    "mixed": string.ascii_letters + string.digits,
    "upper": string.ascii_uppercase + "234567",
    "base64": string.ascii_letters + string.digits + "+/",
    "django": string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)",
    "digits": string.digits,
}
_WORDS = ("maple", "otter", "lantern", "cobalt", "harbor", "quartz", "willow", "falcon", "ember", "tundra")


def _value(rng: random.Random, kind: str, length: str = "0", prefix: str = "") -> str:
    if kind == "uuid":
        return str(uuid.UUID(int=rng.getrandbits(128), version=4))
    if kind == "words":
        return " ".join(rng.choices(_WORDS, k=int(length)))
    if kind == "password":  # As people choose them, or as a manager makes them.
        word, number, mark = rng.choice(_WORDS), rng.randrange(10, 2030), rng.choice("!#@_")
        generated = f"{_value(rng, 'mixed', '6')}{number}{_value(rng, 'mixed', '4')}"
        return rng.choice(
            [f"{word.title()}{number}{mark}x", f"{word}{mark}{number}", f"{word}{number}", generated]
        )
    return prefix + "".join(rng.choices(_ALPHABETS[kind], k=int(length)))


def fill(shape: str, seed: int) -> tuple[str, list[str]]:
    """A shape's text with made-up values, and those values."""
    rng, values = random.Random(f"{seed}{shape}"), []

    def made_up(mark: re.Match[str]) -> str:
        values.append(_value(rng, *mark[1].split()))
        return values[-1]

    return re.sub("«(.*?)»", made_up, shape), values


def lines(block: str) -> list[str]:
    return [line.replace("⏎", "\n").replace("⇥", "\t") for line in block.strip().split("\n")]


# The rules were written with these in view.
SECRETS = lines(r"""
password: «password»
**Password:** «password»
Password (prod): «password»
Password for admin: «password»
The password for the NAS is «password».
Wi-Fi password - «password»
Password:⏎«password»
I changed the password to «password» yesterday.
pw: «password»
user: admin, pass: «password»
Passwort: «password»
password: Grüße«digits 4»!x
密码：«password»
密码（生产）：«password»
数据库密码是«password»，别外传
密码改为 «password»
账号/密码：admin/«password»
邮箱授权码：«password»
パスワード：«password»
DB_PASSWORD=«password»
DB_PASSWORD_PROD=«password»
spring.datasource.password=«password»
{"user": "app", "password": "«password»"}
$dbPass = '«password»';
password: str = "«password»"
define('DB_PASSWORD', '«password»');
dataSource.setPassword("«password»");
requests.get(url, auth=("admin", "«password»"))
<password>«password»</password>
<property name="password" value="«password»"/>
<add key="ApiKey" value="«hex 32»" />
<entry key="jdbc.password">«password»</entry>
<name>fs.password</name>⏎  <value>«password»</value>
<key>Password</key>⏎<string>«password»</string>
- name: DB_PASSWORD⏎  value: "«password»"
| Service | User | Password |⏎|---|---|---|⏎| NAS | admin | «password» |
系统 | 密码 | 备注⏎--- | --- | ---⏎堡垒机 | `«password»` | 季度更换
| Vendor | API key |⏎|:--|:--|⏎| Maps | «mixed 32» |
name,username,password⏎nas,admin,«password»
host⇥password⇥note⏎db1⇥«password»⇥primary
mysql -uroot -p«password» shop
mysqldump -h db \⏎  -u app -p'«password»' shop
curl -u admin:«password» https://example.com/api
sshpass -p '«password»' ssh root@host
redis-cli -h cache -a «password»
docker login -u ci -p «password» registry.example.com
sqlcmd -S db -U sa -P «password»
ldapsearch -x -D cn=admin -w «password»
tool --password «password» --verbose
keytool -list -storepass «password»
openssl rsa -in a -passin pass:«password»
echo «password» | sudo -S reboot
htpasswd -b /etc/nginx/users admin «password»
CREATE USER app IDENTIFIED BY '«password»';
ALTER ROLE app WITH PASSWORD '«password»';
ConvertTo-SecureString "«password»" -AsPlainText
postgres://app:«password»@db.internal:5432/orders
mongodb+srv://app:«password»@cluster0.example.net/shop
app:«password»@tcp(db:3306)/shop
jdbc:oracle:thin:app/«mixed 14»@db:1521:orcl
jdbc:mysql://db/shop?user=app&password=«password»
Server=db;User Id=sa;Password=«password»;Encrypt=true
AccountName=shop;AccountKey=«base64 86»==;EndpointSuffix=core.windows.net
https://«hex 32»@o1.ingest.sentry.io/42
https://discord.com/api/webhooks/452783221795149965/«mixed 68»
https://acme.webhook.office.com/webhookb2/a@b/IncomingWebhook/«hex 32»/«uuid»
https://hooks.slack.com/services/T0AB12CD3/B0AB12CD3/«mixed 24»
https://open.feishu.cn/open-apis/bot/v2/hook/«uuid»
https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=«uuid»
https://oapi.dingtalk.com/robot/send?access_token=«hex 64»
https://api.telegram.org/bot2384574845:«mixed 33 AA»/sendMessage
https://sctapi.ftqq.com/«mixed 24 SCT12345T».send
https://api.day.app/«mixed 22»/done
https://shop.blob.core.windows.net/a/b.zip?sv=2024-01-01&sig=«mixed 43»%3D
Cookie: theme=dark; sessionid=«mixed 32»
Set-Cookie: JSESSIONID=«hex 32»; Path=/; HttpOnly
curl -H 'cookie: lang=zh; z_c0=«mixed 48»' https://example.com
SESSDATA=«mixed 40»
Authorization: Bearer «mixed 40»
Authorization: Token «hex 40»
"Authorization": "Basic «mixed 28»"
X-Api-Key: «mixed 32»
API key for staging: «mixed 32»
AZURE_OPENAI_KEY=«hex 32»
SECRET_KEY = 'k3)v9*«django 44»'
SECRET_KEY_BASE=«hex 64»
aws_secret_access_key = «base64 40»
AppSecret（测试）：«hex 32»
"auth": "«mixed 36»"
otpauth://totp/Shop:me?secret=«upper 32»&issuer=Shop
«upper 58 AGE-SECRET-KEY-1»
PrivateKey = «base64 43»=
seed phrase: «words 12»
«mixed 90 sk-ant-api03-»
请用«hex 32 sk-»调用
«upper 16 AKIA»
«mixed 36 ghp_»
«mixed 27 dckr_pat_»
«mixed 90 hvs.»
手机：139«digits 8»
""")

HARMLESS = lines(r"""
Password: unchanged
Reset password: Settings
"password": "Passwort"
"password": "Mot de passe"
"password": "Contraseña"
"newPassword": "Nieuw wachtwoord"
"password": "Password (8-20 characters)"
$errors['password'] = 'Password must be at least 6 characters';
'password' => 'required|min:8|confirmed',
PWD=C:\Users\me
password = "/parameters/shop/db"
password: op://Private/Shop/password
secret: arn:aws:secretsmanager:eu-west-1:123456789012:secret:shop-db-Ab12Cd
password_file: /run/secrets/db1
password_min_length: 128000
passwordEncoder: Argon2id
$password = $_POST['password'];
self.password = supplied
'password' => static::$password ??= Hash::make('password'),
<input type="password" :readonly="readonly" />
<property name="password" value="${jdbc.password}"/>
public static string ChangePassword => "ChangePassword";
const token = await getToken(user.id2);
pw := &Wrapper{
proxy_pass http://localhost:3000;
https://httpbin.org/get?key1=value1&key2=value2&key2=value3
public_key: 5f352379324c22463451387a0aec5d2f
cache_key = "9b74c9897bac770ffc029102a200c5de"
<PublicKeyToken>31BF3856AD364E35</PublicKeyToken>
mysql -u root -p shop
mysql -h db -P3306 -u root -p
docker run -p 8080:80 mysql:8
mkdir -p build/out2
curl -u "$USER:$TOKEN" https://example.com
https://discord.com/api/webhooks/ID/YOUR_WEBHOOK_TOKEN_HERE
https://docs.example.com/hooks/use-effect-with-async-functions
Cookie: theme=dark; lang=en-US
"session_id": "123e4567-e89b-42d3-a456-426614174000"
| Field | Password |⏎|---|---|⏎| type | VARCHAR(255) |⏎| required | yes |
| Service | Password length |⏎|---|---|⏎| NAS | 12to64 |
connect(user, password, host)⏎connect(alpha1, beta22, gamma3)
密码长度：8-20位
private_key: Ed25519PrivateKey | Ed448PrivateKey
credentials = base64.b64encode(f"{name}")
let{tokenValue:c,tokenRaw:m,tokenStart:s}=t;b(t,e,77932)
("http://user:pass@hostname", "hostname"),
校验密码：`check_password(raw_password)`
redis://[:password]@host:port/db
var token = _0x5a5d3b
WHERE phone_number > '15100000000'
密码加密方式：bcrypt10
{"src/password_reset.py": "3f9a1c77b2e4", "bin/password-tool": "3f9a1c77b2e4d0a1"}
[^3f9a1c]: [code/app/password.py:12](file:///code/app/password.py)
- env:: DB_PASSWORD — OAuth2 login for the database
""")
