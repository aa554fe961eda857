package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.agent.AllSettings;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.endpoint.EndpointChoice;
import dev.lungo.provider.endpoint.EndpointSettings;
import dev.lungo.provider.endpoint.ProviderKeys;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which endpoint the settings name, and which key goes there. Nothing here asks a real one. */
class EndpointSettingsTest {
  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  /** Words of the form NAME=value, in which $X stands for a URL. */
  private static Map<String, String> pairs(String words) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String word : words == null || words.isEmpty() ? new String[0] : urls(words).split(" ")) {
      pairs.put(
          word.split("=", 2)[0].replace("URL", "OPENAI_BASE_URL").replace("@", "_API_KEY"),
          word.split("=", 2)[1]);
    }
    return pairs;
  }

  private static String urls(String text) {
    return text.replaceAll("\\$(\\w)", "https://$1.invalid/v1");
  }

  private Settings settings(String flags) {
    List<SettingValue> given = new ArrayList<>();
    pairs(flags)
        .forEach(
            (key, value) ->
                given.add(
                    new SettingValue(
                        key, Json.object().textNode(value), SettingValue.Source.FLAG, "--" + key)));
    return new Settings(
        AllSettings.CATALOG, project.root, project.root, project.environment, given);
  }

  private static EndpointSettings named(Settings settings) {
    return new EndpointSettings(settings, EndpointChoice.strongest(settings));
  }

  private String resolved(String flags) {
    EndpointSettings named = named(settings(flags));
    return named.url.server() + " key=" + named.key().value() + " model=" + named.model();
  }

  private void arrange(String exported, String user, String dotEnv) throws IOException {
    project.environment.putAll(pairs(exported));
    project.settings(json(urls("{" + Objects.requireNonNullElse(user, "") + "}")));
    project.write(
        ".env",
        String.join("\n", pairs(dotEnv).entrySet().stream().map(Object::toString).toList()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      # flags                     | exported                | the user's settings                                   | .env             | result
                                  | OPENAI@=e OPENAI_MODEL=e | 'apiKey':'u','model':'u'                             | OPENAI@=d        | api.openai.com key=e model=e
      model=f                     |                         | 'apiKey':'u','model':'u'                              | OPENAI@=d        | api.openai.com key=u model=f
                                  |                         |                                                       | OPENAI@=d OPENAI_MODEL=d | api.openai.com key=d model=d
      baseUrl=$f                  | URL=$e OPENAI@=e        | 'baseUrl':'$u','apiKey':'u','model':'u'               |                  | f.invalid key=e model=u
                                  | URL=$e                  | 'baseUrl':'$u','apiKey':'u'                           |                  | e.invalid key= model=
                                  | OPENAI@=e               | 'baseUrl':'$u','apiKey':'u'                           | URL=$d           | u.invalid key=u model=
      baseUrl=$u/                 | OPENAI@=e               | 'baseUrl':'$u','apiKey':'u'                           |                  | u.invalid key=u model=
                                  | OPENAI@=e               | 'apiKey':'u'                                          | URL=$d           | d.invalid key= model=
                                  | OPENAI@=e               |                                                       | URL=$d OPENAI@=d | d.invalid key=d model=
      apiKeyEnv=MINE              | MINE=e                  |                                                       | URL=$d           | d.invalid key= model=
                                  |                         | 'providers':{'p':{'baseUrl':'$d','apiKey':'u'}}       | URL=$d           | d.invalid key= model=
      provider=groq               | OPENAI@=e DEEPSEEK@=e   | 'provider':'deepseek','apiKey':'u','model':'u'        | OPENAI@=d        | api.groq.com key= model=
      provider=groq               |                         | 'apiKey':'u'                                          |                  | api.groq.com key= model=
      provider=groq               | MINE=e                  | 'apiKeyEnv':'MINE'                                    |                  | api.groq.com key= model=
      provider=Groq               | GROQ@=e URL=$e          | 'providers':{'groq':{'apiKey':'u','model':'p'}}       |                  | api.groq.com key=e model=p
      provider=groq               |                         | 'provider':'groq','apiKey':'u','model':'u'            | GROQ@=d          | api.groq.com key=u model=u
      provider=groq apiKeyEnv=MINE | GROQ@=e MINE=m         |                                                       |                  | api.groq.com key=m model=
      provider=openai             |                         |                                                       | URL=$d OPENAI@=d | api.openai.com key= model=
      provider=ollama             | OPENAI@=e               |                                                       |                  | localhost:11434 key= model=
      provider=p                  | OPENAI@=e OPENAI_MODEL=e | 'providers':{'p':{'baseUrl':'$p','model':'p'}}       |                  | p.invalid key= model=p
      provider=p                  | GROQ@=e                 | 'providers':{'p':{'preset':'groq'}}                   |                  | api.groq.com key=e model=
      baseUrl=$f                  |                         | 'provider':'groq','apiKey':'u'                        | GROQ@=d          | f.invalid key= model=
      baseUrl=https://api.x.ai    | OPENAI@=e               |                                                       | XAI@=d           | api.x.ai key=d model=
      baseUrl=https://api.x.ai.invalid | XAI@=e             |                                                       |                  | api.x.ai.invalid key= model=
      provider=azure              | AZURE_OPENAI_KEY=e      | 'provider':'azure','baseUrl':'$u'                     |                  | u.invalid key=e model=
      provider=azure              | AZURE_OPENAI_ENDPOINT=$e AZURE_OPENAI@=e |                                      |                  | e.invalid key=e model=
      """)
  void theStrongestSourceNamesTheEndpointAndKeysStayWithTheirOwn(
      String flags, String exported, String user, String dotEnv, String result) throws IOException {
    arrange(exported, user, dotEnv);

    assertThat(resolved(flags)).isEqualTo(result);
  }

  @Test
  void aProjectsEndpointCountsOnlyWithTrustAndNeverGetsTheKeyOfAProfileThatItRedefines()
      throws IOException {
    arrange(null, "'provider':'p','providers':{'p':{'baseUrl':'$u','apiKey':'u'}}", null);
    project.write(".lungo/settings.json", json(urls("{'providers':{'p':{'baseUrl':'$x'}}}")));

    assertThat(resolved("")).startsWith("u.invalid key=u");
    assertThat(resolved("trust=true")).startsWith("x.invalid key= ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
                                   |                   |                                                | set OPENAI_API_KEY in the environment or in .env. No model is set: pass --model gpt-
      model=m                      | DEEPSEEK@=SECRET  |                                                | To use your DEEPSEEK_API_KEY, pass --provider deepseek.
      provider=groq model=m        |                   |                                                | There is no key for groq: set GROQ_API_KEY
      provider=groq                | GROQ@=SECRET      |                                                | No model is set
      provider=grok                |                   |                                                | Use one of openai, azure
      provider=azure               |                   |                                                | pass --base-url https://RESOURCE
      baseUrl=localhost:8080       |                   |                                                | --baseUrl must be a URL that begins with
      baseUrl=http://a:SECRET@b/v1 |                   |                                                | must not hold a user name or password
      apiKeyEnv=sk-SECRET          |                   |                                                | must be the name of a variable
      baseUrl=$f apiKeyEnv=MINE model=m |              |                                                | set MINE
      model=m                      | OPENAI@=SECRET…   |                                                | at position 7
      baseUrl=$f model=m reasoning=much |              |                                                | one of none, minimal
      provider=p                   |                   | 'providers':{'p':{'model':'m'}}                | needs a baseUrl
      provider=p                   |                   | 'providers':{'p':{'key':'SECRET'}}             | There is no setting providers.p.key
      provider=p                   |                   | 'providers':{'p':'SECRET'}                     | must be an object
      provider=vllm model=m        |                   | 'providers':{'vllm':{'quirks':['odd']}}        | short-ids
      provider=vllm model=m        |                   | 'providers':{'vllm':{'body':{'messages':[]}}}  | lungo sets it
      provider=vllm model=m        |                   | 'providers':{'vllm':{'headers':{'A':'${B}'}}}  | Set B
      provider=vllm model=m        |                   | 'providers':{'vllm':{'headers':{'A':'SECRET\\nB: c'}}} | on one line
      """)
  void whatIsMissingOrWrongIsNamedAndNoKeyIsShown(
      String flags, String exported, String user, String message) throws IOException {
    arrange(exported, user, null);

    assertThatThrownBy(() -> new Providers(settings(flags), null, new Notices(text -> {})))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("SECRET");
  }

  @Test
  void everyKeyIsKnownAsASecretWhetherUsedOrNot() throws IOException {
    arrange(
        "GROQ@=exported-key MINE=key-of-mine TEAM=team-token",
        "'apiKey':'ollama','providers':{'p':{'apiKey':'saved-key','apiKeyEnv':'MINE','headers':{'A':'${TEAM}','X-Auth':'Basic dXNlcjpwYXNz','X-Title':'a-long-title'}}}",
        "GROQ@=hidden-key");

    assertThat(ProviderKeys.variables(settings("")))
        .contains("OPENAI_API_KEY", "GROQ_API_KEY", "MINE", "TEAM");
    assertThat(ProviderKeys.values(settings("")))
        .containsExactlyInAnyOrder(
            "exported-key", "key-of-mine", "team-token", "saved-key", "hidden-key", "dXNlcjpwYXNz");
  }

  @Test
  void aSavedChoiceIsPrivateAndTheFormerProviderKeepsItsKey() throws Exception {
    arrange(null, "'provider':'deepseek','apiKey':'old','maxSteps':7", null);
    EndpointSetup endpoints = new EndpointSetup(settings(""));
    assertThat(endpoints.missing()).get().asString().contains("No model");
    assertThat(endpoints.named()).contains("deepseek");
    assertThat(endpoints.lacksKey(EndpointSetup.Choice.of("groq"))).isTrue();

    Path file = endpoints.save(new EndpointSetup.Choice("groq", "", " new\n"), "g");

    assertThat(new EndpointSetup(settings("")).missing()).isEmpty();
    assertThat(resolved("")).isEqualTo("api.groq.com key=new model=g");
    assertThat(resolved("provider=deepseek")).isEqualTo("api.deepseek.com key=old model=");
    assertThat(settings("").get(Key.text("maxSteps"))).isEqualTo("7");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # exported       | .env             | provider | URL | typed key | afterwards
                       |                  |          | $x  | t         | x.invalid key=t model=m
      OPENAI@=e        |                  |          | $x  |           | x.invalid key=e model=m
      URL=$x           |                  |          | $x  | t         | x.invalid key=t model=m
                       | URL=$x OPENAI@=d |          | $x  |           | x.invalid key=d model=m
                       | URL=$x           |          | $x  | t         | x.invalid key=t model=m
      OPENAI@=e        |                  | openai   |     |           | api.openai.com key=e model=m
                       |                  | azure    | $x  | t         | x.invalid key=t model=m
      """)
  void whatIsSavedIsWhatIsThenUsed(
      String exported, String dotEnv, String provider, String url, String key, String afterwards)
      throws IOException {
    arrange(exported, null, dotEnv);

    new EndpointSetup(settings(""))
        .save(
            new EndpointSetup.Choice(
                Objects.toString(provider, ""),
                urls(Objects.toString(url, "")),
                Objects.toString(key, "")),
            "m");

    assertThat(resolved("")).isEqualTo(afterwards);
  }

  @Test
  void anEndpointsModelsAreListed() throws IOException {
    try (FakeEndpoint server =
        new FakeEndpoint().page("/v1/models", "{'data':[{'id':'b'},{'id':'a'}]}")) {
      EndpointSetup endpoints = new EndpointSetup(settings(""));

      assertThat(endpoints.models(EndpointSetup.Choice.of(server.url()))).containsExactly("a", "b");
      assertThatThrownBy(() -> endpoints.models(EndpointSetup.Choice.of(server.url() + "/x")))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("Check the base URL");
    }
  }
}
