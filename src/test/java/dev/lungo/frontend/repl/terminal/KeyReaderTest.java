package dev.lungo.frontend.repl.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.frontend.repl.terminal.KeyPress.Name;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class KeyReaderTest {
  private static List<KeyPress> keys(byte[] bytes) throws Exception {
    KeyReader reader = new KeyReader(new ByteArrayInputStream(bytes), new KeyClock());
    List<KeyPress> keys = new ArrayList<>();
    for (KeyPress key = reader.key(); key.name() != Name.CLOSED; key = reader.key()) {
      keys.add(key);
    }
    return keys;
  }

  @Test
  void anUnknownSequenceIsNotTypedAndALoneEscapeSwallowsNothing() throws Exception {
    assertThat(keys("\u001b[15;2~\u001bx😀\u001b\u001bOA\u001b[12;40R\u001b".getBytes(UTF_8)))
        .containsExactly(
            new KeyPress(Name.UNKNOWN),
            new KeyPress(Name.ESCAPE),
            new KeyPress(Name.TEXT, "x"),
            new KeyPress(Name.TEXT, "😀"),
            new KeyPress(Name.ESCAPE),
            new KeyPress(Name.UP),
            new KeyPress(Name.CURSOR_REPORT, "12;40"),
            new KeyPress(Name.ESCAPE));
  }

  @Test
  void nothingInAPasteIsAKey() throws Exception {
    assertThat(keys("\u001b[200~a\r\u0003\u001b[A~\u001b[201~\r".getBytes(UTF_8)))
        .containsExactly(new KeyPress(Name.PASTE, "a\n\u0003\u001b[A~"), new KeyPress(Name.ENTER));
  }

  @Property(seed = "1", tries = 300)
  void anyBytesEndAndNoControlCharacterIsTyped(@ForAll byte[] bytes) throws Exception {
    assertThat(keys(bytes))
        .noneMatch(key -> key.name() == Name.TEXT && Character.isISOControl(key.text().charAt(0)));
  }
}
