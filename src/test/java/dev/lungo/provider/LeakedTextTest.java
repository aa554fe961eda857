package dev.lungo.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.provider.wire.SampleStreams;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reasoning and calls that local models print as text. */
public class LeakedTextTest {
  public static final String HERMES =
      "<tool_call>\n{\"name\": \"read_file\", \"arguments\": {\"path\": \"a\"}}\n</tool_call>";
  public static final String QWEN =
      "<function=read_file>\n<parameter=path>\na\n</parameter>\n</function>";
  private static final String A = "read_file {\"path\":\"a\"}";

  private static String fill(String text) {
    return text.replace("HERMES", HERMES)
        .replace("QWEN", QWEN)
        .replace("SHORT", HERMES.replace("\n", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Look.\nHERMES",
        "Look.HERMES\n",
        "Look.\n\nQWEN",
        "Look.\n<tool_call>\nQWEN\n</tool_call>",
        "Look.\nQWEN\n</tool_call>"
      })
  void aPrintedCallIsRecoveredAndNeverShown(String text) throws Exception {
    SampleStreams.Read read = SampleStreams.text(fill(text), 3);

    assertThat(read.calls()).containsExactly(A);
    assertThat(read.reply().text()).isEqualTo("Look.");
    assertThat(read.shown().strip()).isEqualTo("Look.");
  }

  @Test
  void callsMayFollowClosedCodeAndEachOther() throws Exception {
    assertThat(SampleStreams.text(fill("See `x` and\n```\ny\n```\nHERMES\nQWEN"), 2).calls())
        .containsExactly(A, A);
  }

  @Test
  void valuesAreTypedByTheSchemaAndTextIsKeptExactly() throws Exception {
    String text =
        """
        <function=read_file><parameter=path>12</parameter><parameter=limit>
        12
        </parameter><parameter=all>True</parameter><parameter=tags>["x"]</parameter></function>
        <function=write_file>
        <parameter=content>
          ```<b></function>

        </parameter>
        </function>""";

    assertThat(SampleStreams.text(text, 5).calls())
        .containsExactly(
            "read_file {\"path\":\"12\",\"limit\":12,\"all\":true,\"tags\":[\"x\"]}",
            "write_file {\"content\":\"  ```<b></function>\\n\"}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "```xml\nHERMES\n```",
        "Like this:\n```\nHERMES",
        "~~~\nQWEN",
        "````\n```\nHERMES",
        "```\nx ```\nHERMES",
        "It prints `SHORT",
        "> SHORT",
        "Example:\n\n    SHORT",
        "The form is SHORT",
        "It said \"SHORT",
        "- SHORT",
        "HERMES\nThat is how it looks.",
        "<tool_call>{\"name\":\"read_file\",\"arguments\":{\"path\":\"a",
        "<function=read_file><parameter=path>a</parameter>",
        "Ends in <tool_"
      })
  void anExampleOrAFragmentStaysText(String text) throws Exception {
    SampleStreams.Read read = SampleStreams.text(fill(text), 4);

    assertThat(read.calls()).isEmpty();
    assertThat(read.reply().text()).isEqualTo(read.shown()).isEqualTo(fill(text));
  }

  @Test
  void aCallThatOnlyRepeatsAFileDoesNotRun() throws Exception {
    Message file =
        new Message.ToolResult("c", "read_file", ToolOutput.ok(QWEN.replaceAll("(?m)^", "7\t")));

    assertThat(SampleStreams.text("The file says:\n" + QWEN, 9, file).calls()).isEmpty();
  }

  @Test
  void textIsNotSearchedWhenTheServerSentCallsOrTheReplyWasCut() throws Exception {
    String text = FakeEndpoint.text(HERMES);

    assertThat(
            SampleStreams.chunks(text, FakeEndpoint.read("x", "b"), FakeEndpoint.finish("stop"))
                .calls())
        .containsExactly("read_file {\"path\":\"b\"}");
    assertThat(SampleStreams.chunks(text, FakeEndpoint.finish("length")).calls()).isEmpty();
  }

  @Test
  void aCallAtTheEndOfTheReasoningCountsOnlyIfThereIsNoAnswer() throws Exception {
    String apart = FakeEndpoint.text("Hm.\n" + QWEN).replace("content", "reasoning_content");

    assertThat(SampleStreams.chunks(apart, FakeEndpoint.finish("stop")).calls()).containsExactly(A);
    assertThat(SampleStreams.text("<think>Hm.\n" + QWEN, 4).calls()).containsExactly(A);
    assertThat(SampleStreams.text("<think>Hm.\n" + QWEN + "</think>No need.", 4).calls()).isEmpty();
  }

  @Test
  void thinkTagsHoldReasoning() throws Exception {
    SampleStreams.Read read = SampleStreams.text("\n<think>Hm <b>.</think>\n\nYes.", 2);

    assertThat(List.of(read.reasoning(), read.shown(), read.reply().text()))
        .containsExactly("Hm <b>.", "Yes.", "Yes.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Hm.\n</think>\n\nYes.", "Hm.</think>Yes.", "</think>Yes."})
  void aClosingTagAloneEndsReasoning(String text) throws Exception {
    assertThat(SampleStreams.text(text, 2).reply().text()).isEqualTo("Yes.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Use <think>\nx\n</think> for it.",
        "It ends with </think> there.",
        "`</think>` ends it.",
        "```\n</think>\n```",
        "<think> is a tag."
      })
  void tagsThatAnAnswerMentionsStayText(String text) throws Exception {
    assertThat(SampleStreams.text(text, 2).reply().text()).isEqualTo(text);
  }
}
