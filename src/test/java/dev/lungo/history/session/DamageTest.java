package dev.lungo.history.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class DamageTest {
  @Property(seed = "5", tries = 300)
  void damageCostsOnlyTheLinesThatItTouches(
      @ForAll @IntRange(max = 9000) int where,
      @ForAll @Size(max = 400) byte[] junk,
      @ForAll @IntRange(max = 9000) int length)
      throws IOException {
    List<Message> messages = new ArrayList<>();
    for (int step = 0; step < 15; step++) {
      var calls = List.of(new ToolCall("a" + step, "t", "{}"), new ToolCall("b" + step, "t", "{}"));
      messages.add(Message.User.of("问 " + step));
      messages.add(new Message.Assistant("reply " + step, calls));
      calls.forEach(
          call ->
              messages.add(
                  new Message.ToolResult(call.id(), "t", ToolOutput.ok("of " + call.id()))));
    }
    var file = new ByteArrayOutputStream();
    List<Message> whole = new ArrayList<>();
    for (Message message : messages) {
      int start = file.size();
      file.write((Json.write(MessageCodec.encode(message)) + "\n").getBytes(UTF_8));
      if (file.size() <= length && (file.size() <= where || start > where + junk.length)) {
        whole.add(message);
      }
    }
    byte[] bytes = Arrays.copyOf(file.toByteArray(), 10_000);
    System.arraycopy(junk, 0, bytes, where, junk.length);

    List<Message> loaded = SessionFixture.load(Arrays.copyOf(bytes, length));
    assertThat(SessionFixture.pairUp(loaded)).isTrue();
    for (Message message : whole) {
      if (message instanceof Message.ToolResult result) {
        assertThat(loaded.toString()).contains(result.text());
      } else {
        assertThat(loaded).contains(message);
      }
    }
  }

  @Test
  void aFileSavedAgainWithABomAndCrLfIsTheSame() throws IOException {
    String text =
        "\uFEFF{\"type\":\"user\",\"text\":\"a\"}\r\n\r\n{\"type\":\"user\",\"text\":\"b\"}";
    try (RecordReader records = new RecordReader(new ByteArrayInputStream(text.getBytes(UTF_8)))) {
      RestoredConversation history = RestoredConversation.of(records, record -> false);
      assertThat(history.messages()).containsExactly(Message.User.of("a"), Message.User.of("b"));
      assertThat(history.damaged()).isZero();
    }
  }

  @Test
  void deepNestingIsDamageAndALongLineIsNot() throws IOException {
    String words = "x".repeat(100_000);
    String text = "{\"a\":".repeat(100_000) + "\n{\"type\":\"user\",\"text\":\"" + words + "\"}\n";
    assertThat(SessionFixture.load(text.getBytes(UTF_8))).containsExactly(Message.User.of(words));
  }
}
