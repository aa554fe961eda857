package dev.lungo.context.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PreservedFactsTest {
  private final List<Message> messages = new ArrayList<>();

  @Test
  void aFailedRunOfTestsIsNamedUntilTheSameTestsPass() {
    runTests("CartTest", ToolOutput.failed("1 failed"));
    runTests("TaxTest", ToolOutput.failed("1 failed"));
    runTests("TaxTest", ToolOutput.ok("1 passed"));

    assertThat(new PreservedFacts(messages, List.of(), Path.of("/shop")).notes(1000))
        .extracting(Message::text)
        .containsExactly("Commands that failed when last run:\n- run_tests CartTest");
  }

  private void runTests(String tests, ToolOutput output) {
    var call =
        new ToolCall("call_" + messages.size(), "run_tests", "{\"tests\":\"" + tests + "\"}");
    messages.add(new Message.Assistant("", List.of(call)));
    messages.add(new Message.ToolResult(call.id(), call.name(), output));
  }
}
