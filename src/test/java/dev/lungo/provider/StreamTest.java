package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.delta;
import static dev.lungo.provider.FakeEndpoint.finish;
import static dev.lungo.provider.FakeEndpoint.json;
import static dev.lungo.provider.FakeEndpoint.read;
import static dev.lungo.provider.FakeEndpoint.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Usage;
import dev.lungo.provider.http.RequestFailure;
import dev.lungo.provider.wire.SampleStreams;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shapes that streams take, beyond those of the providers' fixtures. */
class StreamTest {
  private static final String A = "read_file {\"path\":\"a\"}";
  private static final String B = "read_file {\"path\":\"b\"}";

  private static SampleStreams.Read body(String body) throws Exception {
    return SampleStreams.read(new ByteArrayInputStream(body.getBytes(UTF_8)), false);
  }

  /**
   * Each fragment is index,id,name,arguments; A and B stand for a whole object, < and > for halves.
   */
  private static SampleStreams.Read fragments(String fragments) throws Exception {
    List<String> chunks = new ArrayList<>();
    for (String fragment : fragments.split(" ")) {
      String[] parts = fragment.split(",", -1);
      String arguments =
          parts[3]
              .replace("A", "<a>")
              .replace("B", "<b>")
              .replace("<", "{\\'path\\':\\'")
              .replace(">", "\\'}");
      String index = parts[0].isEmpty() ? "" : "'index':" + parts[0] + ",";
      chunks.add(
          delta(
              "{'tool_calls':[{"
                  + index
                  + "'id':'"
                  + parts[1]
                  + "','function':{'name':'"
                  + parts[2].replace("r", "read_file")
                  + "','arguments':'"
                  + arguments
                  + "'}}]}"));
    }
    chunks.add(finish("stop"));
    return SampleStreams.chunks(chunks.toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      interleaved by index        | 0,x,r, 1,y,r, 0,,,<a 1,,,<b 0,,,> 1,,,>
      interleaved by id           | ,x,r, ,y,r, ,x,,<a ,y,,<b ,x,,> ,y,,>
      no index and no id          | ,,r,A ,,r,B
      one index and no id         | 0,,r,A 0,,r,B
      one index, streamed         | 0,x,r,<a 0,,,> 0,y,r,<b 0,,,>
      one id for both             | 0,x,r,A 1,x,r,B
      one id and one index        | 0,x,r,A 0,x,r,B
      one id, streamed            | 0,x,r, 0,,,A 0,x,r, 0,,,B
      index of minus one          | -1,x,r,<a -1,,,> -1,y,r,B
      name on every fragment      | 0,x,r,<a 0,x,r,> 1,y,r,<b 1,,r,>
      new id on every fragment    | 0,x,r,<a 0,p,,> 1,y,r,<b 1,q,,>
      new index on every fragment | 0,x,r,<a 1,,,> 2,y,r,<b 3,,,>
      whole call sent once more   | 0,x,r,<a 0,,,> 0,x,r,A 1,y,r,B
      name sent once more         | 0,x,r,A 0,x,r, 1,y,r,B 1,,r,
      placeholder first           | 0,x,r,{} 0,,,A 1,y,r,B
      name after the arguments    | 0,x,,A 0,,r, 1,y,r,B
      empty fragments             | 0,x,r,A 1,y,r,B 2,,,
      """)
  void twoCallsAreToldApart(String shape, String fragments) throws Exception {
    SampleStreams.Read read = fragments(fragments);

    assertThat(read.calls()).as(shape).containsExactly(A, B);
    assertThat(read.reply().calls())
        .extracting(ToolCall::id)
        .doesNotHaveDuplicates()
        .doesNotContain("");
  }

  @Test
  void aCallIsAnnouncedOnlyOnceItsBracesCloseOutsideStrings() throws Exception {
    SampleStreams.Read read = fragments("0,x,r,<} 0,,,\\\\\\'} 0,,,> 1,y,r,<b");

    assertThat(read.early()).containsExactly(read.reply().calls().get(0));
    assertThat(read.calls().get(0)).isEqualTo("read_file {\"path\":\"}\\\"}\"}");
  }

  @Test
  void anIdThatTheConversationHasUsedIsReplaced() throws Exception {
    String stream = FakeEndpoint.sse(read("call_0", "a"), finish("stop"));
    SampleStreams.Read read =
        SampleStreams.read(
            new ByteArrayInputStream(stream.getBytes(UTF_8)),
            false,
            new Message.ToolResult("call_0", "read_file", ToolOutput.ok("")));

    assertThat(read.reply().calls().get(0).id()).isNotEqualTo("call_0");
    assertThat(read.early()).isEqualTo(read.reply().calls());
  }

  @Test
  void argumentsMayBeAnObjectOrMissing() throws Exception {
    assertThat(
            SampleStreams.chunks(
                    delta(
                        "{'tool_calls':[{'id':'x','function':{'name':'read_file','arguments':{'path':'a'}}},{'id':'y','function':{'name':'write_file'}}]}"),
                    finish("stop"))
                .calls())
        .containsExactly(A, "write_file {}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\ufeffdata:CHUNK\r\n\r\ndata:[DONE]\r\n\r\n",
        ": hi\nevent: message\nid: 1\nretry: 5\ndata: CHUNK",
        "data: ping\n\ndata:\n\ndata: null\n\ndata: CHUNK\n\n",
        "data: {'choices':[{'delta':\ndata: {'content':'Hi'},'finish_reason':'end'}]}\n\n",
        "data: {'error':null,'choices':{},'usage':null}\ndata: {'choices':[7,{'delta':[]}]}\ndata: CHUNK\ndata: [DONE]\nrubbish",
        "data: CHUNK\n\ndata: {'usage':",
        "\n {'choices':[{'message':{'content':'Hi'},\n'finish_reason':'stop'}]}"
      })
  void framingMayVary(String stream) throws Exception {
    String chunk = "{'choices':[{'delta':{'content':'Hi'},'finish_reason':'stop'}]}";

    assertThat(body(json(stream.replace("CHUNK", chunk))).reply().text()).isEqualTo("Hi");
  }

  @Test
  void everyCallOfAReplyThatTheLengthLimitCutIsMarked() throws Exception {
    SampleStreams.Read read =
        SampleStreams.chunks(read("x", "a"), finish("length"), finish("stop"));

    assertThat(read.reply().calls()).extracting(ToolCall::cutOff).containsExactly(true);
  }

  @ParameterizedTest
  @CsvSource({
    "model_length, OVERFLOW",
    "model_context_window_exceeded, OVERFLOW",
    "network_error, TRANSIENT",
    "error, TRANSIENT",
    "insufficient_system_resource, TRANSIENT",
    "aborted, TRANSIENT",
    "sensitive, PERMANENT",
    "content_filter, PERMANENT",
    "'function_call_filter: MALFORMED_FUNCTION_CALL', BAD_CALL",
    "'', TRANSIENT"
  })
  void aReplyThatFailedYieldsNoCalls(String reason, RequestFailure.Kind kind) {
    assertThatThrownBy(() -> SampleStreams.chunks(read("x", "a"), finish(reason), "[DONE]"))
        .isInstanceOfSatisfying(
            RequestFailure.class, failure -> assertThat(failure.kind).isEqualTo(kind))
        .hasMessageContaining(reason);
  }

  @Test
  void usageIsEstimatedWhenThereIsNone() throws Exception {
    Usage usage =
        SampleStreams.text("x".repeat(400), 50, Message.User.of("y".repeat(4000))).reply().usage();

    assertThat(usage.output()).isEqualTo(100);
    assertThat(usage.input()).isBetween(1000L, 1100L);
  }

  @Test
  void theEstimateCountsAChineseCharacterOfTheRequestAsAToken() throws Exception {
    Usage usage = SampleStreams.text("x", 50, Message.User.of("汉".repeat(4000))).reply().usage();

    assertThat(usage.input()).isBetween(4000L, 4100L);
  }

  @Test
  void aReplyWithoutEndIsRefused() {
    byte[] chunk = FakeEndpoint.sse(text("x".repeat(10_000))).getBytes(UTF_8);

    assertThatThrownBy(() -> SampleStreams.read(endless(chunk), false))
        .hasMessageContaining("no end");
    assertThatThrownBy(() -> SampleStreams.read(endless("x".repeat(10_000).getBytes(UTF_8)), false))
        .hasMessageContaining("16 MiB");
  }

  private static InputStream endless(byte[] piece) {
    return new SequenceInputStream(
        Collections.enumeration(
            Stream.generate(() -> new ByteArrayInputStream(piece)).limit(10_000).toList()));
  }
}
