package dev.lungo.frontend.repl.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.frontend.repl.input.Composer;
import dev.lungo.frontend.repl.terminal.KeyPress.Name;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PasteDetectorTest {
  private static final String BEGIN = "\u001b[200~";
  private static final String END = "\u001b[201~";

  private long now;

  /** Pieces of input that arrive a fixed time apart, by the test's own clock. */
  private final class Link extends InputStream {
    private final Deque<String> pieces;
    private final int pause;
    private ByteArrayInputStream current = new ByteArrayInputStream(new byte[0]);
    private long nextArrival = now + 1;

    Link(int pause, String... pieces) {
      this.pause = pause;
      this.pieces = new ArrayDeque<>(List.of(pieces));
    }

    @Override
    public int available() {
      if (current.available() == 0 && !pieces.isEmpty() && now >= nextArrival) {
        current = new ByteArrayInputStream(pieces.remove().getBytes(UTF_8));
        nextArrival += pause;
      }
      return current.available();
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      while (available() == 0 && !pieces.isEmpty()) {
        now++;
      }
      return current.read(into, offset, length);
    }

    @Override
    public int read() {
      throw new UnsupportedOperationException();
    }
  }

  private KeyReader reader(int pause, String... pieces) {
    KeyClock clock =
        new KeyClock() {
          @Override
          long millis() {
            return now;
          }

          @Override
          void sleep(long millis) {
            now += millis;
          }
        };
    return new KeyReader(new Link(pause, pieces), clock);
  }

  /** Each key that acted, with the draft before it, and then the draft that is left. */
  private List<String> effects(int pause, String... pieces) throws Exception {
    PasteDetector detector = new PasteDetector(reader(pause, pieces));
    Composer draft = new Composer(Map.of());
    List<String> effects = new ArrayList<>();
    for (KeyPress key = detector.next(); key.name() != Name.CLOSED; key = detector.next()) {
      if (key.acts()) {
        effects.add(draft.pastes().label(draft.take()) + key.name() + (key.inBurst() ? "?" : ""));
      } else {
        draft.edit(key);
      }
    }
    if (!draft.text().isEmpty()) {
      effects.add(
          (draft.text().startsWith("!") ? "command " : "") + draft.pastes().expand(draft.text()));
    }
    return effects;
  }

  @ParameterizedTest
  @ValueSource(strings = {"\r", "\n", "\r\n"})
  void aPasteIsOnePieceOfTextHoweverTheLinkSplitsIt(String ending) throws Exception {
    String text = "!touch ran\n\t/exit\n\ny\nlast line\n";
    String sent = text.replace("\n", ending);
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      List<String> pieces = new ArrayList<>();
      for (int at = 0, end; at < sent.length(); at = end) {
        end = Math.min(sent.length(), at + 3 + random.nextInt(12));
        pieces.add(sent.substring(at, end));
      }
      assertThat(effects(random.nextInt(350), pieces.toArray(String[]::new)))
          .as("%s", pieces)
          .containsExactly(text);
    }
    assertThat(effects(5, sent.split(""))).containsExactly(text);
  }

  @Test
  void controlBytesInAPasteAreNotKeys() throws Exception {
    assertThat(effects(0, "a\u001b[Z\u0003\u0004\u001a\u001b]0;title\u0007b\tc"))
        .containsExactly("ab\tc");
    assertThat(effects(0, "\r!touch ran")).containsExactly("\n!touch ran");
  }

  @Test
  void anEndMarkInsideAPasteDoesNotEndIt() throws Exception {
    assertThat(effects(0, BEGIN + "a" + END + "\r!touch ran\r" + END))
        .containsExactly("a\n!touch ran\n");
    assertThat(effects(200, BEGIN + "a" + END + "\r", "!touch ran\r" + END))
        .containsExactly("a\n!touch ran\n");
  }

  @Test
  void aScriptsLineIsFollowedByAnEnterThatMayHaveBeenPasted() throws Exception {
    assertThat(effects(0, "hello\r")).containsExactly("helloENTER?");
    assertThat(effects(8, "y", "\r")).containsExactly("yENTER?");
    assertThat(effects(500, "one\r", "two\r")).containsExactly("oneENTER?", "twoENTER?");
    assertThat(effects(0, "one\ntwo\r")).containsExactly("[pasted 2 lines]ENTER?");
    assertThat(effects(0, BEGIN + "a\rb\r" + END + "\r")).containsExactly("[pasted 2 lines]ENTER?");
    assertThat(effects(0, "\u0003hello\r")).containsExactly("CTRL_C", "helloENTER?");
  }

  @Test
  void aPersonsKeysAreTheirOwn() throws Exception {
    assertThat(effects(40, "hi\ryo\t".split(""))).containsExactly("hiENTER", "yoTAB");
    assertThat(effects(100, BEGIN + "!ls" + END, "\r")).containsExactly("!lsENTER");
    assertThat(effects(500, "a\rb", "\r")).containsExactly("[pasted 2 lines]ENTER");
  }

  @Test
  void keysThatALaggingLinkBunchesStillEditAndSend() throws Exception {
    assertThat(effects(150, "helo\u007flo", "\r", "n", "e")).containsExactly("helloENTER?", "ne");
  }

  @Test
  void theUnmarkedPathOfAnImageIsAPaste() throws Exception {
    PasteDetector detector = new PasteDetector(reader(0, "'/home/me/a b.PNG' "));
    assertThat(detector.next()).isEqualTo(KeyPress.paste("'/home/me/a b.PNG' "));
  }

  @Test
  void onAPlainScreenLinesThatComeTogetherAreAPaste() throws Exception {
    KeyReader slow = reader(200, "y\n", "!touch ran\n", "last");
    assertThat(slow.withRest(slow.line())).isEqualTo(KeyPress.paste("y\n!touch ran\nlast"));

    KeyReader typed = reader(600, "y\n", "next\n\u0004");
    assertThat(typed.withRest(typed.line())).isEqualTo(new KeyPress(Name.LINE, "y"));
    assertThat(typed.withRest(typed.line())).isEqualTo(new KeyPress(Name.LINE, "next"));
    assertThat(typed.line().name()).isEqualTo(Name.CLOSED);
  }
}
