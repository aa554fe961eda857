package dev.lungo.safety.secret;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.safety.secret.PlantedSecrets.Planted;
import dev.lungo.safety.secret.Secret.Strength;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContentScannerTest {
  private static String mask(String text) {
    return new SecretMasker(value -> false).mask(text, Strength.WEAK);
  }

  @Test
  void findsASecretInEveryFormatAndBehindEveryLinePrefix() {
    for (Planted planted : new PlantedSecrets(7).next()) {
      for (String view : planted.views()) {
        String masked = mask(view);
        assertThat(masked).as(planted.format()).matches(planted::isHiddenIn);
        assertThat(mask(masked)).as(planted.format()).isEqualTo(masked);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          spring.datasource.password=juniper          | spring.datasource.password=[secret:password]
          password: purple-walnut-harbour # mine      | password: [secret:password] # mine
          PASS=Tiger1987                              | PASS=[secret:PASS]
          {PASS: Tiger1987}                           | {PASS: [secret:PASS]}
          PASS: "Tiger1987"                           | PASS: "[secret:PASS]"
          ~  PASS: Tiger1987~                         | ~  PASS: [secret:PASS]~
          ~  - PASS: Tiger1987~                       | ~  - PASS: [secret:PASS]~
          DB_PASS=Walnut.Tiger87                      | DB_PASS=[secret:DB_PASS]
          password = "MySecret2024"                   | password = "[secret:password]"
          pg://shop:p@ss/W0rd9x@db:5432/shop          | pg://shop:[secret:password]@db:5432/shop
          redis://:juniper@cache:6379                 | redis://:[secret:password]@cache:6379
          User=a;Password=Tiger1987;Encrypt=true      | User=a;Password=[secret:Password];Encrypt=true
          {password: Tiger1987!, user: a}             | {password: [secret:password], user: a}
          password = "monkey45"                       | password = "[secret:password]"
          password: "MaplePass78!"                    | password: "[secret:password]"
          pw = "MapleOtterCobalt"                     | pw = "[secret:pw]"
          pw = "Maple Otter 87!"                      | pw = "[secret:pw]"
          key: '+7UV36qyYHmx3RBQsNsy4CYH6pEyfR7M4aw=' | key: '[secret:key]'
          <p name="db.password">Maple87!</p>          | <p name="db.password">[secret:password]</p>
          get(u, auth=("bob", "Maple87!"))            | get(u, auth=("bob", "[secret:password]"))
          redis-cli -h a -a Maple87! ping             | redis-cli -h a -a [secret:password] ping
          jdbc:oracle:thin:shop/Maple87!@db:1521:x    | jdbc:oracle:thin:shop/[secret:password]@db:1521:x
          c = DriverManager.getConnection(url, "bob", "Maple87!") | c = DriverManager.getConnection(url, "bob", "[secret:password]")
          new PasswordAuthentication(u, "Maple87!".toCharArray()) | new PasswordAuthentication(u, "[secret:password]".toCharArray())
          smtp.login('bob@a.test', 'Maple87!')        | smtp.login('bob@a.test', '[secret:password]')
          mvn -Dsonar.login=9f8c1e7a4b2d6c0e5f3a7b9d  | mvn -Dsonar.login=[secret:login]
          bindpw Maple87!                             | bindpw [secret:bindpw]
          MAIL_PASSWORD="qwfp zxcv arst neio"         | MAIL_PASSWORD="[secret:MAIL_PASSWORD]"
          """)
  void hidesTheValueAndNothingAroundIt(String text, String masked) {
    assertThat(mask(text)).isEqualTo(masked);
  }

  @Test
  void aShortPasswordInASettingsFileIsHiddenOnlyUnderItsName() {
    SecretMasker masker = new SecretMasker(value -> false);
    String text = "db.password=x7!q\nshow_password=false\npass=1000\nname=x7!q\n";
    masker.learnFromSettings(text);
    assertThat(masker.mask(text, Strength.WEAK))
        .isEqualTo(text.replaceFirst("x7!q", "[secret:password]"));
  }

  @Test
  void leavesCodeLabelsAndStandInsAlone() {
    String text =
        """
        password = request.form["password"]
        password: string;
        password: newPassword,
        password=args.db_password2
        Password: b64Pwd,
        OAuth2Authorization user1Authorization = find(oauth2Token);
        token = base64Decode(raw2048)
        {password:!0,image:!0})r.pseudos[t]=fe(t);codeToTokens:(t,n)=>Of(e,t,n)
        log("token:"+e.t1+"!")
        password: ${DB_PASSWORD}
        password: "{{ vault_db_password2 }}"
        api_key = "<your-key-2024>"
        API_KEY=xxxxxxxxxxxxxxxxxxxxxxxx
        DB_PASSWORD=changeme
        password = "password123"
        login.password=Passwort
        "password": "Enter 8 or more characters"
        PASSWORD_FILE=/run/secrets/db2
        private_key: ./certs/server2.pem
        "js-tokens": "^4.0.0-beta12"
        nextPageToken: "Zq81xT0pLm44Hh7Jk9Np"
        max_tokens: 128000
        getConnection("primary", "replica") /cache?key=user_profile_2024 login(page, "admin")
        "next-auth": "npm:next-auth@^4.24.11", "media_key": "3_1603224865959399424"
        f"postgresql://{auth}@{self.pg_host}:{self.pg_port}/db" f"pg://{user}:{self.pw2}@{host}"
        https://joe:pa%20ssword@a.test foo://joe:%20!%22$%&%3A%3B%3C@host/
        'Lock-Token': 'urn:uuid:a515cfa4-5da4-22e1-f5b5-00a0451e6bf7'
        {"key": "Linux-node-958aff96db2d75d67787d1e634ae70b659de937b"}
        static final String FIELD_KEY_1 = "binary-field-1";
        redis://newuser:newpass@localhost:6379 token = 'testtoken123'
        key: "CtrlOrCmd+Shift+ArrowUp"
        SecretKey key = newSecretKey("PBKDF2WithHmacSHA256");
        mysql://scott:tiger@localhost/a /api?keys=one&keys=two&values%5B%5D=1%2C2
        username: jenkins
        password: jenkins
        password: cGFzc3dvcmQ=
        label_api_access_key: API-Zugriffsschlüssel
        Plugin::Sha256Password => "sha256_password",
        PWD = /Users/ann2/work
        Authorization: AWS4-HMAC-SHA256 Credential=x
        Authorization: Basic %b64[user1:word1]b64%
        http://%HOST:%PORT?to=a@b.test PASSWORD=87654321
        salt: 82190c953c4a7f31a7db253b0691a6b4
        forward_auth localhost:9000
        postgres://user:password@localhost:5432/db https://a.test:8443/@scope/name
        https://a.test/blob/9f8c1e7a4b2d6c0e5f3a7b9d1c8e2f4a6b0d3c5e/hooks/useCart.ts
        """
            + "AKIA"
            + "IOSFODNN7EXAMPLE sk-learn-pipeline-with-a-very-long-name-for-a-class";
    assertThat(mask(text)).isEqualTo(text);
  }

  @Test
  void leavesTheNamesOfPassingTestsAlone() {
    String verdicts =
        """
        === RUN   FuzzComma/seed#0
        --- PASS: TestHTTP2Server (0.00s)
            --- PASS: FuzzComma/seed#0 (0.00s)
        PASS: t1001-basic3
        12\tPASS: utf8check2
        PASS: gcc.dg/pr10234.c (test for excess errors)
        PASS src/base64.test.js
        [PASS] base64Url2
        ok 3 - PASS sha256sum
        """;
    assertThat(mask(verdicts)).isEqualTo(verdicts);
  }

  @Test
  void hidesTheValuesOfAKubernetesSecretButNotThoseOfAConfigMap() {
    String yaml =
        """
        apiVersion: v1
        data:
          motd: Welcome2all
        kind: ConfigMap
        ---
        apiVersion: v1
        data:
          db: %s
          user: YWRtaW4=
        kind: Secret
        metadata:
          name: shop-db
        stringData:
          stripe: "%s"
          host: db.internal
        """;
    List<String> views = new Planted("", yaml.formatted("TWFwbGU4NyE=", "Cobalt"), "").views();
    assertThat(views.stream().map(ContentScannerTest::mask))
        .isEqualTo(new Planted("", yaml.formatted("[secret:db]", "[secret:stripe]"), "").views());
    String json = "{\n \"data\": {\n  \"db\": \"%s\"\n },\n \"kind\": \"Secret\"\n}\n%s";
    assertThat(mask(json.formatted("TWFwbGU4NyE=", "Maple87!")))
        .isEqualTo(json.formatted("[secret:db]", "[secret:db#2]"));
  }

  @Test
  void aKubernetesSecretIsFoundWhereverItsApiVersionStands() {
    String yaml =
        """
        kind: Secret
        apiVersion: v1
        data:
          db: %s
        ---
        kind: ConfigMap
        apiVersion: v1
        data:
          motd: Welcome2all
        ---
        apiVersion: v1
        kind: Secret
        metadata:
          ownerReferences:
            - apiVersion: apps/v1
              kind: Deployment
        stringData:
          stripe: %s
        ---
        apiVersion: v1
        data:
          title: Welcome2you
        kind: ConfigMap
        """;
    List<String> views = new Planted("", yaml.formatted("TWFwbGU4NyE=", "Cobalt"), "").views();
    assertThat(views.stream().map(ContentScannerTest::mask))
        .isEqualTo(new Planted("", yaml.formatted("[secret:db]", "[secret:stripe]"), "").views());
  }

  @Test
  void aKeyThatOnlyCountsIsHiddenWholeAndNotInPieces() {
    String digits = "0123456789abcdef";
    SecretMasker masker = new SecretMasker(value -> false);
    masker.add(new Secret("KEY", digits.repeat(2), Strength.RANDOM));
    assertThat(masker.mask("'" + digits + "' " + digits.repeat(2), Strength.WEAK))
        .isEqualTo("'" + digits + "' [secret:KEY]");
  }

  @Test
  void theBeginningOfAFoundTokenIsNotHiddenInOtherText() {
    SecretMasker masker = new SecretMasker(value -> false);
    String prefix = "sk-" + "ant-api03-";
    assertThat(
            masker.mask(prefix + new PlantedSecrets(1).githubToken().substring(4), Strength.WEAK))
        .isEqualTo("[secret:api-key]");
    String code = "key.startsWith('" + prefix + "') // keys begin with " + prefix + "\n";
    assertThat(masker.mask(code, Strength.WEAK)).isEqualTo(code);
  }

  @Test
  void anyMixOfNamesAndPunctuationIsScannedWithoutFailure() {
    List<String> pieces =
        List.of(
            "password",
            "token",
            "=",
            ":",
            " ",
            "\"",
            "'",
            "\\",
            "\n",
            "://",
            "@",
            "<",
            ">",
            "(",
            "-",
            ".",
            "a1B2c3",
            "curl",
            " -u ",
            "%",
            "@tcp(",
            "é",
            "hooks.",
            "/",
            "-----BEGIN PRIVATE KEY");
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(12), 0, pieces.size()).forEach(at -> text.append(pieces.get(at)));
      assertThat(ContentScanner.find(text.toString()))
          .allMatch(
              span ->
                  0 <= span.start() && span.start() < span.end() && span.end() <= text.length());
    }
  }
}
