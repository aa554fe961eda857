package dev.lungo.tool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.ToolCall;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WrittenCallsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          functions.Read          ; {"a": 1}             ; Read {"a": 1}
          read_file<|channel|>final ; [{"a": 1}]         ; read_file {"a":1}
          read_file               ; ```json{"a": 1}```   ; read_file {"a":1}
          apply_patch             ; *** Begin Patch      ; apply_patch {"input":"*** Begin Patch"}
          functions_report        ; {"a":                ; functions_report {"a":
          """)
  void aCallIsRepairedAsFarAsItsMeaningIsClear(String name, String arguments, String repaired) {
    ToolCall call = WrittenCalls.repaired(new ToolCall("1", name, arguments), false);
    assertThat(call.name() + " " + call.arguments()).isEqualTo(repaired);
  }

  @Test
  void anOfferedToolKeepsItsName() {
    ToolCall call = new ToolCall("1", "my.tool", "{}");
    assertThat(WrittenCalls.repaired(call, true)).isEqualTo(call);
  }

  @Test
  void parallelCallsEachGetAnIdOfTheirOwn() {
    String uses =
        """
        {"tool_uses": [{"recipient_name": "functions.read_file", "parameters": {"path": "a"}},
                       {"recipient_name": "functions.list_files"}]}""";
    assertThat(WrittenCalls.separated(new ToolCall("c", "multi_tool_use.parallel", uses)))
        .containsExactly(
            new ToolCall("c", "read_file", "{\"path\":\"a\"}"),
            new ToolCall("c_1", "list_files", "{}"));
  }
}
