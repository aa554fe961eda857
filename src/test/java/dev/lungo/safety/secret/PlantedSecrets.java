package dev.lungo.safety.secret;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Made-up secrets in the formats of real files and programs. The values are made at run time. */
public final class PlantedSecrets {
  private static final String ALPHANUMERIC =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  private static final String HEX = "0123456789abcdef";
  private static final List<String> WORDS =
      List.of("Summer", "tiger", "Marigold", "quartz", "Harbour", "falcon", "Juniper", "walnut");

  /** Each line has a format's name and its text. PW marks a password and TK a generated token. */
  private static final String FORMATS =
      """
      properties | spring.datasource.password=PW
      gradle.properties | signing.password = PW
      YAML | spring:¶  datasource:¶    password: PW
      YAML block | api_token: >-¶  TK
      Compose list | environment:¶  - POSTGRES_PASSWORD=PW
      Kubernetes env | - name: DB_PASSWORD¶  value: "PW"
      kubeconfig | users:¶- user:¶    token: TK
      JSON | {"client_id": "shop", "client_secret": "TK"}
      JSON in a string | {"body":"{\\"password\\":\\"PW\\"}"}
      ECS task | {¶  "name": "API_KEY",¶  "value": "TK"¶}
      Docker login | {"auths": {"r.test": {"auth": "TK"}}}
      TOML | [database]¶password = "PW"
      INI | [default]¶aws_secret_access_key = TK
      my.cnf | [client]¶password=PW
      redis.conf | requirepass PW
      Maven settings | <server><id>repo</id><password>PW</password></server>
      XML attribute | <Resource username="shop" password="PW" maxTotal="8"/>
      XML pair | <add key="ClearTextPassword" value="PW" />
      Hadoop XML | <name>fs.s3a.secret.key</name>¶<value>TK</value>
      Android XML | <string name="maps_api_key">TK</string>
      plist | <key>ApiKey</key>¶<string>TK</string>
      tfvars | db_password = "PW"
      Terraform variable | variable "db_password" {¶  type = string¶  default = "PW"¶}
      tfstate | "db_password": {¶  "value": "PW",¶  "sensitive": true¶}
      Dockerfile | ENV API_TOKEN TK
      shell | export PAYMENT_KEY='TK'
      shell default | : ${DB_PASSWORD:-PW}
      Spring default | password: ${DB_PASSWORD:PW}
      PowerShell | $env:API_KEY = "TK"
      Python | SECRET_KEY: str = 'TK'
      Python call | db = connect(host="db", password="PW", port=5432)
      Python default | os.environ.get("DB_PASSWORD", "PW")
      Java | private static final String API_KEY = "TK";
      Java setter | source.setPassword("PW");
      JavaScript | const secret = process.env.JWT_SECRET || 'TK';
      Go | token := "TK"
      Go DSN | sql.Open("mysql", "shop:PW@tcp(db:3306)/shop")
      Rust | const API_KEY: &str = "TK";
      C | #define WIFI_PASSWORD "PW"
      PHP | define('DB_PASSWORD', 'PW');
      Ruby | :password => 'PW',
      Gradle | storePassword 'PW'
      SQL | CREATE USER shop IDENTIFIED BY 'PW';
      flag | mongosh --username shop --password PW --quiet
      JVM flag | JAVA_OPTS=-Xmx1g -Ddb.password=PW -Dx=1
      mysql | mysql -u shop -pPW shop
      curl user | curl -s -u shop:PW https://api.test/v1
      HTTP bearer | > Authorization: Bearer TK
      HTTP header | curl -H "X-Api-Key: TK" https://api.test
      HTTP cookie | Cookie: theme=dark; shop_session=TK
      query | GET /v1/items?access_token=TK&page=2 HTTP/1.1
      ADO.NET | "Server=db;User Id=shop;Password=PW;Encrypt=true"
      JDBC | jdbc:postgresql://db/shop?user=shop&password=PW&ssl=true
      URL | PIP_INDEX_URL=https://shop:PW@packages.test/simple
      netrc | machine api.test¶  login shop¶  password PW
      prompt | Log in as shop. The password is PW and it fails.
      """;

  private final Random random;

  /** A text that holds a secret value. */
  public record Planted(String format, String text, String value) {
    /** The text as {@code read_file}, {@code git diff} and {@code grep -n} show it, and plain. */
    public List<String> views() {
      List<String> views = new ArrayList<>(List.of(text));
      for (String prefix : List.of("%d\t", "+", "conf/app:%d:")) {
        StringBuilder view = new StringBuilder();
        int number = 7;
        for (String line : text.split("\n", -1)) {
          view.append(prefix.replace("%d", String.valueOf(number++))).append(line).append('\n');
        }
        views.add(view.toString());
      }
      return views;
    }

    /** Whether a masked text shows no six characters from either end of the value. */
    public boolean isHiddenIn(String masked) {
      return !masked.contains(value.substring(0, 6))
          && !masked.contains(value.substring(value.length() - 6));
    }
  }

  public PlantedSecrets(long seed) {
    random = new Random(seed);
  }

  /** One new secret in each format. */
  public List<Planted> next() {
    List<Planted> all = new ArrayList<>();
    for (String line : FORMATS.strip().split("\n", -1)) {
      String[] parts = line.split(" \\| ", 2);
      String value = parts[1].contains("PW") ? password() : token();
      all.add(
          new Planted(
              parts[0],
              parts[1].replace('¶', '\n').replace(parts[1].contains("PW") ? "PW" : "TK", value),
              value));
    }
    all.add(bare("AWS key", "AK" + "IA" + draw("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16)));
    all.add(bare("GitHub token", "gh" + "p_" + draw(ALPHANUMERIC, 36)));
    all.add(bare("GitLab token", "gl" + "pat-" + draw(ALPHANUMERIC + "-_", 20)));
    all.add(bare("Stripe key", "sk_" + "live_" + draw(ALPHANUMERIC, 24)));
    all.add(
        bare("Slack token", "xo" + "xb-" + draw("123456789", 12) + "-" + draw(ALPHANUMERIC, 24)));
    all.add(bare("Google key", "AI" + "za" + draw(ALPHANUMERIC + "-_", 35)));
    all.add(bare("Anthropic key", "sk-" + "ant-api03-" + draw(ALPHANUMERIC + "-_", 95)));
    all.add(bare("npm token", "np" + "m_" + draw(ALPHANUMERIC, 36)));
    all.add(
        bare(
            "JWT",
            "ey"
                + "J"
                + draw(ALPHANUMERIC, 30)
                + ".ey"
                + "J"
                + draw(ALPHANUMERIC, 60)
                + "."
                + draw(ALPHANUMERIC, 43)));
    String hook = draw(ALPHANUMERIC, 24);
    all.add(
        new Planted(
            "webhook",
            "post(\"https://hooks.chat.test/services/T04K2/B07Q9/" + hook + "\")",
            hook));
    String key =
        draw(ALPHANUMERIC, 64) + "\n" + draw(ALPHANUMERIC, 64) + "\n" + draw(ALPHANUMERIC, 20);
    all.add(
        new Planted(
            "private key",
            "-----BEGIN PRIVATE" + " KEY-----\n" + key + "\n-----END PRIVATE KEY-----",
            key));
    return all;
  }

  /** A token as GitHub issues them. */
  public String githubToken() {
    return "gh" + "p_" + draw(ALPHANUMERIC, 36);
  }

  private static Planted bare(String format, String token) {
    return new Planted(format, "client = Client(\"" + token + "\")", token);
  }

  /** Half are generated, and half are of the kind that people choose. */
  private String password() {
    String word = WORDS.get(random.nextInt(WORDS.size()));
    return switch (random.nextInt(4)) {
      case 0 -> draw(ALPHANUMERIC, 12 + random.nextInt(20));
      case 1 -> draw(ALPHANUMERIC, 1) + draw(ALPHANUMERIC + "!#%*+-_^~", 15);
      case 2 -> word + (1950 + random.nextInt(80)) + "!";
      default -> word + WORDS.get(random.nextInt(WORDS.size())) + (10 + random.nextInt(990));
    };
  }

  private String token() {
    byte[] bytes = new byte[30];
    random.nextBytes(bytes);
    return switch (random.nextInt(4)) {
      case 0 -> draw(ALPHANUMERIC, 20 + random.nextInt(30));
      case 1 -> draw(HEX, 32);
      case 2 -> Base64.getEncoder().encodeToString(bytes);
      default -> UUID.nameUUIDFromBytes(bytes).toString();
    };
  }

  private String draw(String alphabet, int length) {
    StringBuilder text = new StringBuilder();
    random.ints(length, 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
    return text.toString();
  }
}
