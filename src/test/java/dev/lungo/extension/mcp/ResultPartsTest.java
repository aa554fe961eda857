package dev.lungo.extension.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.agent.Agent;
import dev.lungo.conversation.ToolOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The model gets every part of a server's answer, and gets it once. */
class ResultPartsTest extends McpFixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noPartIsLost(boolean modern) throws IOException {
    ObjectNode script = FakeServer.offering("respond");
    servers.set("s", FakeServer.entry(modern ? script.put("modern", true) : script));
    try (Agent agent = agent()) {
      assertThat(
              result(
                  agent,
                  "{'content':[{'type':'text','text':'2 rows'}],'structuredContent':{'rows':[41,42]}}"))
          .isEqualTo("2 rows\n{\"rows\":[41,42]}");
      assertThat(
              result(
                  agent,
                  "{'isError':true,'content':[{'type':'text','text':'No'}],'structuredContent':{'retry':7}}"))
          .isEqualTo("No\n{\"retry\":7}");
      assertThat(lastOutput().status()).isEqualTo(ToolOutput.Status.FAILED);
      assertThat(
              result(
                  agent,
                  "{'content':[{'type':'resource_link','uri':'x://a','name':'a.csv','description':'Sales','mimeType':'text/csv','size':9}]}"))
          .isEqualTo("[resource x://a a.csv; Sales; text/csv; 9 bytes]");
      assertThat(
              result(
                  agent,
                  "{'content':[{'type':'resource','resource':{'uri':'x://b','mimeType':'application/xml','blob':'PGEvPg=='}}]}"))
          .isEqualTo("[resource x://b]\n<a/>");

      assertThat(result(agent, "{'content':[{'type':'chart','points':3}]}")).contains("points");

      byte[] sound = {1, 0, -1};
      String audio =
          result(
              agent,
              "{'content':[{'type':'audio','mimeType':'audio/wav','data':'"
                  + Base64.getEncoder().encodeToString(sound)
                  + "'}]}");
      assertThat(audio).startsWith("[audio/wav, 3 bytes, saved as ").endsWith(".wav]");
      assertThat(Path.of(audio.replaceAll(".* saved as |]", ""))).hasBinaryContent(sound);

      assertThat(
              use(
                  agent,
                  "mcp__s__respond",
                  "error",
                  json("{'code':-32602,'message':'Bad id','data':{'valid':[7]}}")))
          .contains("Bad id", "{\"valid\":[7]}");
    }
  }

  @Test
  void structuredContentThatRepeatsTheTextIsSentOnce() throws IOException {
    servers.set("s", FakeServer.entry(FakeServer.offering("respond")));
    try (Agent agent = agent()) {
      assertThat(
              result(
                  agent,
                  "{'content':[{'type':'text','text':'{ \\'a\\': 1 }'}],'structuredContent':{'a':1}}"))
          .isEqualTo("{ \"a\": 1 }");
      assertThat(
              result(
                  agent,
                  "{'content':[{'type':'text','text':'Hi'}],'structuredContent':{'result':'Hi'}}"))
          .isEqualTo("Hi");
      assertThat(
              result(
                  agent,
                  "{'content':[{'type':'text','text':'1'},{'type':'text','text':'b'}],'structuredContent':{'result':[1,'b']}}"))
          .isEqualTo("1\nb");
    }
  }

  private String result(Agent agent, String result) throws IOException {
    return use(agent, "mcp__s__respond", "result", json(result));
  }
}
