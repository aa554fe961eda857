package dev.lungo.safety.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.json.Json;
import dev.lungo.safety.secret.Secret.Strength;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretMaskerTest {
  private static SecretMasker masker(List<Secret> secrets) {
    SecretMasker masker = new SecretMasker(value -> false);
    secrets.forEach(masker::add);
    return masker;
  }

  private static String mask(String fileName, String file, String text) {
    SecretFiles.Kind kind = SecretFiles.kind(fileName).orElseThrow();
    return masker(SecretFileParser.read(fileName, kind, file)).mask(text, Strength.WEAK);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          .env    | A_KEY = hunter22 # old           | is hunter22.          | is [secret:A_KEY].
          .env    | # OLD=sk-9fK2mQ81                | sk-9fK2mQ81           | [secret:OLD]
          .env    | PASS="un closed                  | un closed             | [secret:PASS]
          .env    | PASS='a b#c d'                   | a b#c d               | [secret:PASS]
          .env    | PASS=pä"ss/wörd                  | p\\u00e4\\"ss/w\\u00f6rd | [secret:PASS]
          .env    | PIN=1234                         | {"PIN": "1234"} 1234  | {"PIN": "[secret:PIN]"} 1234
          .env    | DB=pg://app:tigers9@db/shop      | for app:tigers9 at db | for app:[secret:DB] at db
          .env    | DB=pg://app:tiger@db/shop        | DB=pg://a:falcon@d falcon | DB=pg://a:[secret:password]@d falcon
          .env    | HOOK=https://h.test/s/T0a1B2c3D4 | h.test/s/T0a1B2c3D4   | h.test/s/[secret:HOOK]
          .env    | DB=Server=db;Password=tigers9    | db tigers9            | db [secret:DB]
          .env    | A_KEY=x1                         | -A_KEY=Old9k3Y77z     | -A_KEY=[secret:A_KEY]
          .env    | PASS=correct-horse-battery       | a correct-horse-ba…   | a [secret:PASS]…
          .env    | SECRET_KEY=SECRET_KEY            | [secret:SECRET_KEY]   | [secret:SECRET_KEY]
          .npmrc  | //r.test/:_authToken=npm_a1B2c3  | npm_a1B2c3            | [secret:_authToken]
          .netrc  | machine a login b password tiger9 | b tiger9             | b [secret:password]
          .pgpass | db:5432:*:app:tigers9            | app tigers9           | app [secret:password]
          .pgpass | db:5432:*:app:tigers9\\:x1         | app tigers9:x1        | app [secret:password]
          """)
  void findsValuesHoweverTheFileSpellsThem(String name, String file, String text, String masked) {
    assertThat(mask(name, file, text)).isEqualTo(masked);
  }

  @Test
  void ordinaryValuesAreNotMaskedInOrdinaryText() {
    String file =
        """
        DEBUG=true
        PORT=3000
        HOST=localhost
        NODE_ENV=development
        APP_NAME=my-shop
        REGION=us-east-1
        MODEL=gpt-4o-mini
        API_URL=https://api.example.com/v1
        REDIS_URL=redis://localhost:6379/0
        POSTGRES_PASSWORD=postgres
        AUTH_PROVIDER=google
        TOKEN_TTL=3600000
        KEY_PATH=./certs/server.pem
        JAVA_OPTS=-Xmx512m -Dspring.profiles.active=dev
        MAX_SIZE=1073741824
        SIGNING_KEY="-----BEGIN PRIVATE KEY-----\\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\\n-----END PRIVATE KEY-----"
        JWT_SECRET=your-secret-key-here
        """;
    String text =
        """
        my-shop listens on localhost:3000 (DEBUG=true, NODE_ENV=development) in us-east-1 with gpt-4o-mini
        GET https://api.example.com/v1 via google; postgres and redis://localhost:6379/0; 3600000 ms
        spring.profiles.active allows 1073741824 bytes
        secret = os.environ["JWT_SECRET"]; JWT_SECRET=readSecret2(); ./certs/server.pem
        if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) strip("-----END PRIVATE KEY-----");
        """;
    assertThat(mask(".env", file, text)).isEqualTo(text);
  }

  @Property(tries = 300, seed = "1")
  void noCommonEncodingKeepsAValue(
      @ForAll @CharRange(from = ' ', to = 'ÿ') @StringLength(min = 10, max = 80) String value,
      @ForAll @CharRange(from = 'a', to = 'z') @StringLength(max = 7) String before) {
    Assume.that(!value.isBlank() && !value.contains("://") && !value.startsWith("{"));
    Assume.that(!value.matches("[\\w.-]+") && Secret.of("TOKEN", value).isHiddenAnywhere());
    SecretMasker masker = masker(Secret.in("TOKEN", value));
    String line = before + value + "\n";
    for (String text :
        List.of(
            line,
            Base64.getEncoder().encodeToString(line.getBytes(UTF_8)),
            Base64.getUrlEncoder().encodeToString(line.getBytes(UTF_8)),
            HexFormat.of().formatHex(line.getBytes(UTF_8)),
            URLEncoder.encode(line, UTF_8),
            Json.write(Json.object().textNode(line)))) {
      String masked = masker.mask(text, Strength.WEAK);
      assertThat(masked).contains("[secret:TOKEN]");
      assertThat(masked.replace("[secret:TOKEN]", "").length()).isLessThan(2 * before.length() + 8);
      assertThat(masker.mask(masked, Strength.WEAK)).isEqualTo(masked);
    }
  }

  @Property(tries = 200, seed = "1")
  void aCutLeavesAtMostFiveCharactersOnEitherSide(
      @ForAll long seed, @ForAll @IntRange(max = 40) int cut) {
    byte[] bytes = new byte[30];
    new Random(seed).nextBytes(bytes);
    String value = Base64.getEncoder().encodeToString(bytes);
    String masked =
        masker(Secret.in("TOKEN", value))
            .mask(
                ": " + value.substring(0, cut) + "\n…" + value.substring(cut) + " :",
                Strength.WEAK);
    assertThat(masked).matches(": (.{0,5}|\\[secret:TOKEN])\n…(.{0,5}|\\[secret:TOKEN]) :");
  }

  @Test
  void forAPatchOnlyTheUsersOwnSecretsCount() {
    SecretMasker masker = masker(Secret.in("DB_PASSWORD", "Walnut2031!"));
    assertThat(masker.maskGiven("password=Falcon1955!\npassword=Walnut2031!"))
        .isEqualTo("password=Falcon1955!\npassword=[secret:DB_PASSWORD]");
  }

  @Test
  void anOwnKeyCannotBeRevealedUnderAnEarlierName() {
    SecretMasker masker = masker(Secret.in("SHOP_TOKEN", "k9Xw2Lp0Qz7r"));
    masker.addOwnKey("k9Xw2Lp0Qz7r");
    assertThat(masker.names()).isEmpty();
    masker.reveal("SHOP_TOKEN");
    assertThat(masker.mask("sent k9Xw2Lp0Qz7r", Strength.WEAK))
        .isEqualTo("sent [secret:SHOP_TOKEN]");
  }

  @Test
  void manySecretsThatBeginAlikeAreEachFound() {
    List<Secret> secrets = new ArrayList<>();
    for (int at = 0; at < 500; at++) {
      secrets.addAll(
          Secret.in(
              "KEY_" + at, "shared-beginning-" + (char) ('a' + at % 25) + (char) ('a' + at / 25)));
    }
    SecretMasker masker = masker(secrets);
    assertThat(secrets)
        .allMatch(
            secret ->
                masker
                    .mask("(" + secret.value() + ")", Strength.WEAK)
                    .matches("\\(\\[secret:KEY_\\d+]\\)"));
  }
}
