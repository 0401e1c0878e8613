"""A second set for the privacy benchmark, written after the rules. `privacy_shapes.py` explains the marks."""

from privacy_shapes import lines

SECRETS = lines(r"""
Router login: admin / «password»
- **NAS** — user `backup`, password `«password»`
> [!warning] Root password⏎> «password»
wifi密码«password»
跳板机 root 密码 -> «password»
账号 ops，密码为：「«password»」
管理后台（admin / «password»）
Temporary password for jsmith (expires Friday): «password»
The new root password's «password»
PGPASSWORD=«password» psql -h db -U app
ENV REDIS_PASSWORD «password»
ansible_become_pass: «password»
wpa_passphrase=«password»
masterauth «password»
conn = pymysql.connect(host="db", passwd="«password»")
DriverManager.getConnection(url, "app", "«password»");
os.environ.setdefault("SMTP_PASSWORD", "«password»")
password = os.getenv("DB_PASSWORD", "«password»")
<Resource name="jdbc/shop" username="app" password="«password»"/>
<param name='db.password' value='«password»'/>
<setting name="SmtpPassword" serializeAs="String">⏎  <value>«password»</value>
{"Name": "DB_PASSWORD", "Value": "«password»"}
<tr><th>Password</th><td>«password»</td></tr>
| Host | **Root password** | Notes |⏎|--|--|--|⏎| db1 | none | old |⏎| db2 | «password» | new |
| 环境 | AppID | AppSecret |⏎|---|---|---|⏎| 生产 | wx01 | «hex 32» |
"site";"login";"pwd"⏎"nas";"admin";"«password»"
mongosh --host db -u app -p «password»
wget --user=ci --password=«password» https://example.com/a.zip
curl --user 'ci:«mixed 24»' https://example.com
kubectl create secret generic db --from-literal=password=«password»
rabbitmqctl add_user app «password»
nmcli dev wifi connect Home password «password»
net user deploy «password» /add
vault login «mixed 24 s.»
amqps://app:«password»@mq.internal/shop
Endpoint=sb://shop.servicebus.windows.net/;SharedAccessKeyName=send;SharedAccessKey=«base64 43»=
DRIVER={ODBC Driver 18};UID=app;PWD={«password»}
https://oauth2:«mixed 20 glpat-»@gitlab.example.com/a/b.git
https://open.larksuite.com/open-apis/bot/v2/hook/«uuid»
https://chat.googleapis.com/v1/spaces/AAAA/messages?key=«mixed 35 AIza»&token=«mixed 43»%3D
https://chat.example.com/hooks/«hex 26»
https://www.pushplus.plus/send?token=«hex 32»&content=hi
钉钉加签：«hex 64 SEC»
https://api.vercel.com/v1/integrations/deploy/prj_a1/«mixed 10»
document.cookie = "remember_me=«mixed 40»; path=/"
curl -b 'sid=«mixed 32»' https://example.com
PRIVATE-TOKEN: «mixed 20»
Ocp-Apim-Subscription-Key: «hex 32»
高德 key：«hex 32»
SK：«mixed 40»
Client secret (expires 2027): «mixed 40»
JWT_SALT=«hex 32»
encryption_key: "«base64 43»="
APP_KEY=base64:«base64 43»=
2FA recovery codes: «digits 8» «digits 8»
Door PIN: «digits 6»
""")

HARMLESS = lines(r"""
Password: see the team's vault
Password (optional): leave empty to keep it
Forgot password: Support
"passwordHint": "至少8位，包含数字"
password: "Kata sandi"
"password": "Şifre"
password_reset_timeout: 259200
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
password = request.form.get("password1")
password2 = forms.CharField(label="Again")
if password1 != password2:
user.setPassword(encoder.encode(raw));
password: z.string().min(8),
password: !secret mqtt_password
password = data.vault_generic_secret.db.data["password"]
secretName: tls-2024-wildcard
secret_key_ref: prod-db-01
token_type: Bearer
key: 2024-01-15-release-notes-v2
The password was changed in 2024Q3.
Password for the NAS is in Bitwarden.
tests pass: 1200/1200
first pass - 2024-03-01
| Tool | Password |⏎|---|---|⏎| rsync | n/a |⏎| ssh | see-wiki |
ssh -p 2222 deploy@host
tar -P -xf backup2024.tar
curl -u admin https://example.com:8443/api
https://github.com/acme/shop/settings/hooks/123456789
The cookie: a 2019-era design we dropped
密码学第3版：ISBN9787111
""")
