package dev.lungo.platform.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TokenEstimateTest {
  @Test
  void otherScriptsAndEscapedCharactersCostMoreThanAscii() {
    assertThat(TokenEstimate.of("a".repeat(100))).isEqualTo(25);
    assertThat(TokenEstimate.of("\"\n".repeat(50))).isEqualTo(50);
    assertThat(TokenEstimate.of("ж".repeat(100))).isEqualTo(50);
    assertThat(TokenEstimate.of("中".repeat(100))).isEqualTo(100);
  }

  @Test
  void onlyEmptyTextCostsNothing() {
    assertThat(TokenEstimate.of("")).isZero();
    assertThat(TokenEstimate.of("a")).isOne();
  }
}
