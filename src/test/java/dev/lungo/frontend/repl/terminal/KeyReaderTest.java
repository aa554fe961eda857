package dev.lungo.frontend.repl.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.frontend.repl.terminal.KeyPress.Name;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jline.keymap.KeyMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyReaderTest {
  private static List<KeyPress> keys(byte[] bytes) throws Exception {
    KeyReader reader = new KeyReader(new ByteArrayInputStream(bytes), new KeyClock());
    List<KeyPress> keys = new ArrayList<>();
    for (KeyPress key = reader.key(); key.name() != Name.CLOSED; key = reader.key()) {
      keys.add(key);
    }
    return keys;
  }

  private static List<String> texts(String input) throws Exception {
    return keys(input.getBytes(UTF_8)).stream().map(KeyPress::text).toList();
  }

  @Test
  void aSequenceIsOneKeyAndALoneEscapeSwallowsNothing() throws Exception {
    assertThat(texts("\033[15;2~\033x😀\033\033OA\033[12;40R\033"))
        .containsExactly("\033[15;2~", "\033", "x", "😀", "\033", "\033OA", "12;40", "\033");
    assertThat(texts("\033y\033y")).containsExactly("\033y", "\033y");
    assertThat(texts("\033м")).containsExactly("\033м");
    assertThat(texts("\033\033[D")).containsExactly("\033[1;3D");
  }

  @Test
  void nothingInAPasteIsAKey() throws Exception {
    assertThat(keys("\033[200~a\r\003\033[A~\033[201~\r".getBytes(UTF_8)))
        .containsExactly(new KeyPress(Name.PASTE, "a\n\003\033[A~"), KeyPress.of("\r"));
  }

  @Test
  void theReportOfTheBackgroundIsNoKey() throws Exception {
    assertThat(keys("\033]11;rgb:00/00/00\007\033]11;rgb:ff/ff/ff\033\\a".getBytes(UTF_8)))
        .containsExactly(
            new KeyPress(Name.BACKGROUND_REPORT, "rgb:00/00/00"),
            new KeyPress(Name.BACKGROUND_REPORT, "rgb:ff/ff/ff"),
            KeyPress.of("a"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          32;2u        | ' '
          27;2;32~     | ' '
          127;2u       | ^?
          27;2;127~    | ^?
          127;5u       | ^[^?
          13u          | ^M
          13;2u        | ^J
          27;5;13~     | ^J
          57414u       | ^M
          57400;129u   | 1
          57417u       | ^[[D
          27u          | ^[
          9;2u         | ^[[Z
          27;2;9~      | ^[[Z
          99;5u        | ^C
          99;133u      | ^C
          1089::99;5u  | ^C
          27;5;119~    | ^W
          45:95;6u     | ^_
          47;5u        | ^_
          98;3u        | ^[b
          44:60;4u     | ^[<
          97;2u        | A
          27;2;33~     | !
          1078u        | ж
          1;129A       | ^[[A
          1;133C       | ^[[1;5C
          3;129~       | ^[[3~
          97;1:3u      | ''
          99;9u        | ''
          57441;2u     | ''
          99999999999u | ''
          """)
  void anExtendedCodeIsTheClassicKey(String code, String classic) throws Exception {
    assertThat(keys(("\033[" + code).getBytes(UTF_8)))
        .containsExactly(KeyPress.of(KeyMap.translate(classic)));
  }

  @Test
  void windowsTerminalIsNotAskedForKittysCodes() {
    assertThat(ExtendedKeys.on(Map.of())).contains("\033[>5u");
    assertThat(ExtendedKeys.on(Map.of("WT_SESSION", "1"))).doesNotContain("u");
  }

  @Property(seed = "1", tries = 300)
  void anyBytesEndAndNoControlCharacterIsTyped(@ForAll byte[] bytes) throws Exception {
    assertThat(keys(bytes))
        .noneMatch(key -> key.name() == Name.TEXT && Character.isISOControl(key.text().charAt(0)));
  }
}
