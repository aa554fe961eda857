package dev.lungo.frontend.repl.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class PaletteTest {
  private static final String DARK = "\u001b]11;rgb:0000/0000/0000\u0007";
  private static final String LIGHT = "11;rgb:ff/ff/ff";
  private static final StyledLine ADDED =
      TextStyle.NOTABLE.of("if").plus(" a ").plus(TextStyle.MARKED.of("b")).on(Tint.ADDED);

  private static String show(StyledLine line, String reply, Map<String, String> environment) {
    return Palette.of(environment).withBackground(reply).ansi(line).replace("\u001b", "");
  }

  @Test
  void aTintIsAShadeOfTheBackgroundAndAddsNoSpaces() {
    Map<String, String> terminal = Map.of("COLORTERM", "truecolor");

    assertThat(show(ADDED, DARK, terminal))
        .isEqualTo(
            "[48;2;6;24;10m[K[0m[35;48;2;6;24;10mif[0m[48;2;6;24;10m a [0m[48;2;18;64;26mb[0m");
    assertThat(show(ADDED, LIGHT, terminal)).startsWith("[48;2;223;240;226m[K");
  }

  @Test
  void aTerminalOf256ColoursGetsOnlyThose() {
    Map<String, String> terminal = Map.of("TERM", "xterm-256color");

    assertThat(show(ADDED, DARK, terminal)).startsWith("[48;5;22m").doesNotContain("48;2;");
    assertThat(show(ADDED, LIGHT, terminal)).startsWith("[48;5;194m");
  }

  @Test
  void withAnUnknownBackgroundOr16ColoursTheTextIsColouredInstead() {
    String expected = "[35mif[0m[32m a [0m[7;32mb[0m";

    assertThat(show(ADDED, "nonsense", Map.of("COLORTERM", "truecolor"))).isEqualTo(expected);
    assertThat(show(ADDED, DARK, Map.of("TERM", "xterm"))).isEqualTo(expected);
  }

  @Test
  void noColorLeavesOnlyTheMarks() {
    assertThat(show(ADDED, DARK, Map.of("NO_COLOR", "1", "COLORTERM", "truecolor")))
        .isEqualTo("if a [7mb[0m");
  }

  @Test
  void aPanelHasARuleOnlyWhereItHasNoTint() {
    StyledLine edge = StyledLine.of("── java ──").on(Tint.PANEL_EDGE);

    assertThat(show(edge, DARK, Map.of("TERM", "xterm"))).isEqualTo("── java ──");
    assertThat(show(edge, DARK, Map.of("TERM", "xterm-256color")))
        .contains("java")
        .doesNotContain("─");
  }
}
