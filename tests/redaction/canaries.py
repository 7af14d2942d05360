"""A secret of each kind, in the text that would carry it. Each holds MARK, which must never be seen again."""

MARK = "Cnry7Zq"
_FILL = MARK + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8s9T0u1V2w3X4y5Z6a7B8c9D0e1F2"
_UPPER = MARK.upper() + "ABCDEFGH234567ABCDEFGH234567"
_BEGIN, _END = "-----BEGIN RSA " + "PRIVATE KEY-----", "-----END RSA " + "PRIVATE KEY-----"
_JSON_START = "ey" + "J"

ONE_LINE = [
    *(("github-token", f"using gh{kind}_" + _FILL[:length]) for kind in "pousr" for length in (8, 36, 70)),
    ("github-token", "using github_" + f"pat_11AAAA_{_FILL}"),
    ("github-token", "using gh" + f"s_12345_{_JSON_START}hbGciOi.{_FILL}.{_FILL}"),
    ("github-token", "\x1b[32mgh" + f"p_{_FILL[:36]}\x1b[0m"),
    ("jwt", f"got {_JSON_START}hbGciOiJSUzI1NiJ9.{_JSON_START}{_FILL}.{_FILL} back"),
    ("jit-config", f"starting with {_JSON_START}{_FILL * 20}=="),
    ("pem", f'parsing "{_BEGIN}\\n{_FILL[:64]}\\n{MARK}==\\n{_END}\\n"'),
    ("pem", f"parsing {_BEGIN} {_FILL[:64]} {MARK}== {_END}"),
    ("pem", f"decoding LS0tLS1CRUdJTi{_FILL}"),
    ("authorization", f"> Authorization: Bearer {MARK}"),
    ("authorization", f"headers map[Authorization:[token {MARK}] Accept:[*/*]]"),
    ("authorization", f'{{"Proxy-Authorization":["Basic {MARK}=="]}}'),
    ("authorization", f"Set-Cookie: a=1; session={MARK}"),
    ("authorization", f"sent Bearer {_FILL}"),
    ("url-password", f'parse "http://me:{MARK}@proxy.test:3128": invalid'),
    ("url-password", f'parse "http://me:p@ss{MARK}@proxy.test:3128": invalid'),
    ("url-password", f'parse "http://me:a/b#{MARK}@proxy.test:3128": invalid port'),
    ("url-password", f"cloning https://{MARK}@git.test/a/b"),
    ("url-password", f"running curl -s -u me:{MARK} https://git.test"),
    ("url-signature", f"GET https://blob.test/log?sv=2024&sig={MARK}%3D&se=1"),
    ("url-signature", f"GET https://s3.test/log?X-Amz-Date=1\\u0026X-Amz-Signature={MARK}"),
    ("url-signature", f"GET https://queue.test/messages?ticket={_FILL}"),
    ("cloud-key", "key AK" + f"IA{_UPPER[:16]} was refused"),
    ("cloud-key", "key AI" + f"za{_FILL[:35]} was refused"),
    ("cloud-key", "sent abc8" + f"Q~{_FILL[:34]}"),
    ("named-secret", f"aws_secret_access_key = {MARK}/x+y"),
    ("named-secret", f"DefaultEndpointsProtocol=https;AccountKey={MARK}==;"),
    ("named-secret", f'body {{"token":"{MARK}","expires_at":"soon"}}'),
    ("named-secret", f'"error": "body {{\\"accessToken\\": \\"a {MARK}\\"}}"'),
    ("named-secret", f"github_token: {MARK}"),
    ("named-secret", f"logging in with password: {MARK}"),
    ("named-secret", f"./config.sh --url https://github.com/a --token {MARK} --ephemeral"),
    ("named-secret", f'{{"auths":{{"r.test":{{"auth":"{MARK}"}}}}}}'),
    ("named-secret", f"starting with DEPLOY_TOKEN_PROD={MARK} set"),
    ("github-token", f"registering with A{_UPPER[:28]}"),
    ("argument", f'spec {{"command":["/bin/sh"],"args":["-c","[ -f x ] && login {MARK}"]}}'),
    ("argument", f"&Container{{Name:runner,Command:[/bin/login {MARK}],Args:[],}}"),
    ("misplaced-value", f'strconv.ParseInt: parsing \\"{MARK}\\": invalid syntax'),
    ("env-value", f"DATABASE=a {MARK}"),
    ("env-value", f'declare -x DATABASE="{MARK}"'),
    ("env-value", f'spec {{"env":[{{"name":"DATABASE","value":"a\\"{MARK}"}}]}}'),
    ("env-value", f'"json": "{{\\"name\\":\\"DATABASE\\",\\"value\\":\\"{MARK}\\"}}"'),
    ("env-value", f"Env:[]EnvVar{{EnvVar{{Name:DATABASE,Value:a,{MARK},ValueFrom:nil,}}}}"),
    ("env-value", f'/usr/bin/docker create -e "HOME=/x" -e DATABASE={MARK} node:20'),
    ("url-password", f'parse "http://me:{MARK}/x@proxy.test:3128": invalid port ":{MARK}" after host'),
    ("url-password", f'"error": "parse \\"http://me:{MARK}\\": invalid port \\":{MARK}\\" after host"'),
    ("url-password", f'parse "http://me:a%{MARK}@proxy.test": invalid URL escape "%{MARK}"'),
    ("url-password", f'proxy http url "http://me:a {MARK}@p": parse "http://me:a {MARK}@p": net/url: invalid userinfo'),
    ("url-password", f'"error": "parse \\"http://me:a\\\\\\"{MARK}@p\\": net/url: invalid userinfo"'),
    ("url-password", f"using proxy me:{MARK}@proxy.test:3128"),
    *(("url-password", f"+ curl {flag}me:{MARK} https://a.test") for flag in ("--proxy-user ", "-U ", "-su ", "-u")),
    ("env-value", f'core.EnvVar{{Name:"DATABASE", Value:"a\\"{MARK}", ValueFrom:(*core.EnvVarSource)(nil)}}'),
    ("env-value", f'"error": "v1.EnvVar{{Name:\\"DATABASE\\", Value:\\"{MARK}\\"}}"'),
    ("env-value", f"env:[map[name:A value:a [b] c]{MARK}] map[name:B value:{MARK}]] image:runner"),
    ("env-value", f'[{{"value":"a\\"{MARK}","name":"DATABASE"}},{{"value":"debug","name":"LOG_LEVEL"}}]'),
    ("env-value", f'"json": "{{\\"value\\": \\"{MARK}\\", \\"name\\": \\"DATABASE\\"}}"'),
    ("env-value", f"- {{name: A, value: a {MARK}}}, {{value: {MARK}, name: B}}"),
    ("env-value", f"{{'name': 'DATABASE', 'value': '{MARK}'}}"),
    ("env-value", f'{{"Env":["A=a\\"]{MARK}","B=\\\\","lower={MARK}"],"Image":"node"}}'),
    ("env-value", f'msg="form data: {{\\"Env\\":[\\"A=a\\\\\\"{MARK}\\",\\"B={MARK}\\"]}}"'),
    ("env-value", f"&{{Env:[A=a {MARK} B={MARK}] Image:node}}"),
    *(("named-secret", f"+ docker login -u ci -p{form} r.test") for form in (f" {MARK}", MARK, f" 'a {MARK}'")),
    ("named-secret", f"Exec lifecycle hook ([sh -c podman login r.test -p a;{MARK}]) for Container failed"),
    ("named-secret", f'sh -c echo "{MARK}" | docker login --password-stdin'),
    ("named-secret", f"+ aws configure set aws_secret_access_key {MARK}/x+y"),
    ("named-secret", f"+ npm config set //r.test/:_authToken {MARK}"),
    *(("named-secret", form) for form in (f'{{"secret":"{MARK}"}}', f"  secret: {MARK}", f"sent secret={MARK}")),
    ("named-secret", f'"body": "{{\\"secret\\": \\"{MARK.lower()}\\"}}"'),
    *(("named-secret", form) for form in (f"Server=db;Pwd=a {MARK};", f"Uid=a;PWD={{a;{MARK}}}", f"Pwd={MARK}")),
    *(("named-secret", f"<password>{form}") for form in (MARK, f" a {MARK} </password>", f"<![CDATA[{MARK}]]>")),
    ("named-secret", f"machine git.test login ci password {MARK}"),
    ("named-secret", f'printf "machine git.test\\nlogin ci\\npassword {MARK}\\n"'),
    ("named-secret", f"  password {MARK}"),
    ("named-secret", f"password: correct {MARK} battery"),
    ("last-applied", f'{{"kubectl.kubernetes.io/last-applied-configuration":"{{\\"x\\":\\"{MARK}\\"}}"}}'),
]

_WORKER = "[WORKER 2026-03-02 10:00:16Z INFO Worker] "
_JOB_MESSAGE = f""" {{
  "jobId": "6d1c0f52",
  "jobDisplayName": "compile",
  "mask": [
    "{MARK}"
  ],
  "contextData": {{
    "github": {{
      "d": [
        {{
          "k": "repository",
          "v": "acme/ledger"
        }},
        {{
          "k": "run_id",
          "v": "17000000042"
        }},
        {{
          "k": "run_attempt",
          "v": "2"
        }},
        {{
          "k": "event",
          "v": {{
            "d": [
              {{
                "k": "repository",
                "v": "{MARK}/fork"
              }},
              {{
                "k": "body",
                "v": "a \\"quoted\\" }} {MARK}"
              }}
            ]
          }}
        }}
      ]
    }}
  }}
}}""".split("\n")

JOB_MESSAGE = [f"{_WORKER}Job message:", *(_WORKER + line for line in _JOB_MESSAGE)]
MANY_LINES = [
    ("pem", [_BEGIN, _FILL[:64], _FILL[:64], f"{MARK}=", _END]),
    ("pem", [_WORKER + line for line in (_BEGIN, _FILL[:40], "an unrelated line", f"{MARK}=", _END)]),
    ("pem", [_FILL[:64], _END]),
    ("job-message", JOB_MESSAGE),
    ("job-message", JOB_MESSAGE[4:]),
    ("job-message", [f"some viewer | {line}" for line in JOB_MESSAGE]),
    ("job-message", [JOB_MESSAGE[0], *_JOB_MESSAGE]),
    ("job-message", [f"{JOB_MESSAGE[0]} {''.join(_JOB_MESSAGE)}"]),
    (
        "env-value",
        ["  env:", "  - name: database", f"    value: {MARK}", "  - name: B", "    value: |", f"      {MARK}"],
    ),
    ("env-value", ["  env:", "  - name: LOG_LEVEL", "    value: debug", f"  - value: {MARK}", "    name: B"]),
    ("env-value", ["  - name: DATABASE", f"    value: '{MARK}'"]),
    ("env-value", ['  "env": [', "    {", '      "name": "DATABASE",', f'      "value": "{MARK}"', "    }", "  ]"]),
    (
        "env-value",
        ["    Environment:", f"      DATABASE:  {MARK}", f"                 {MARK}", f"      name:  x {MARK}"],
    ),
    ("env-value", ["      Env:", "        Name:   DATABASE", f"        Value:  {MARK}"]),
    ("env-value", ["2026-03-02T10:00:16.1234567Z env:", f"2026-03-02T10:00:16.1234567Z   DATABASE: {MARK}"]),
    ("argument", ["    Args:", "      --database", f"      {MARK}"]),
    ("argument", [f'    command: ["sh", "-c", "login {MARK}"]']),
    ("annotation", [f"Annotations:  team.test/hook: {MARK}", f"              team.test/other: {MARK}"]),
    ("last-applied", ["    kubectl.kubernetes.io/last-applied-configuration: |", f'      {{"x":"{MARK}"}}']),
    ("named-secret", ["  github_app_private_key: |", f"    {MARK}"]),
    ("named-secret", ["data:", f"  config.json: {MARK}"]),
]


def pod_spec():
    return {
        "containers": [
            {
                "name": "runner",
                "image": "ghcr.io/actions/actions-runner:2.333.0",
                "command": ["/bin/sh", "-c", f"login {MARK} && /home/runner/run.sh"],
                "args": [f"--database={MARK}", "-p", f"/{MARK.lower()}", MARK, "--update-strategy=eventual"],
                "env": [
                    {"name": "DATABASE", "value": MARK},
                    {"name": "TOKEN", "valueFrom": {"secretKeyRef": {"name": "gh-auth", "key": "jitToken"}}},
                ],
                "livenessProbe": {"httpGet": {"httpHeaders": [{"name": "X-Key", "value": MARK}]}},
                "options": {"secret": MARK},
                "resources": {"limits": {"memory": "2Gi"}},
            }
        ]
    }


def annotations():
    return {"kubectl.kubernetes.io/last-applied-configuration": f'{{"x":"{MARK}"}}', "team.test/hook": MARK}


def is_in(text):
    return MARK.lower() in text.lower()
