package dev.lungo.extension.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.AllSettings;
import dev.lungo.config.Settings;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which servers {@code deniedMcpServers} and {@code allowedMcpServers} let start. */
class ServerListsTest extends McpFixture {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      denied  | {'url':'https://a.example.com/mcp'}                  | true
      denied  | {'url':'https://a.example.com?key=1'}                | true
      denied  | {'httpUrl':'https://a.example.com/mcp'}              | true
      denied  | {'url':'${DOCS:-https://a.example.com/mcp}'}         | true
      denied  | {'command':'${RUNNER:-npx}','args':['db']}           | true
      denied  | {'command':'npx','args':['other']}                   | false
      allowed | {'url':'https://a.example.com/mcp'}                  | false
      allowed | {'command':'npx','args':['db']}                      | false
      allowed | {'url':'https://other.test/a.example.com'}           | true
      allowed | {'type':'stdio','command':'other','url':'https://a.example.com'} | true
      """)
  void aListIsComparedWithWhatWouldStart(String list, String server, boolean off)
      throws IOException {
    String items = "[{'serverUrl':'https://*.example.com'}, {'serverCommand':['npx','db']}]";
    project.settings(
        Json.write(
            json("{'mcpServers':{'s':%s}, '%sMcpServers':%s}".formatted(server, list, items))));
    Settings settings =
        new Settings(
            AllSettings.CATALOG, project.root, project.root, project.environment, List.of());

    var entries = new ServerEntries(settings, warning -> {});

    assertThat(entries.byName.values())
        .singleElement()
        .satisfies(entry -> assertThat(entry.json().has("disabled")).isEqualTo(off));
  }
}
