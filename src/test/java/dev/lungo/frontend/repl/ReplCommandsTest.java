package dev.lungo.frontend.repl;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplCommandsTest {
  @ParameterizedTest
  @ValueSource(strings = {"clear", "exit ", "quit", "?", "/undo"})
  void aLeadingSpaceMakesACommandText(String draft) {
    assertThat(ReplCommands.parse(draft)).isPresent();
    assertThat(ReplCommands.parse(" " + draft)).isEmpty();
  }
}
