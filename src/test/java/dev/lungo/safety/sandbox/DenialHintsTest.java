package dev.lungo.safety.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DenialHintsTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          EROFS: read-only file system, mkdir '/home/me/.npm/_npx/1'            | network=true
          npm error request failed, reason: getaddrinfo EAI_AGAIN example.test  | network=true
          [Errno -3] Temporary failure in name resolution                       | network=true
          fatal: could not read Username for 'https://example.test'             | outside=true
          Cannot connect to the Docker daemon. Is it running?                   | outside=true
          """)
  void failureNamesTheWayOut(String output, String way) {
    assertThat(DenialHints.of(output, false)).contains(way);
  }

  @Test
  void sandboxIsNotBlamedForWhatItDidNotDo() {
    assertThat(DenialHints.of("expected 3 but was 4\nModuleNotFoundError: no module", false))
        .isEmpty();
    assertThat(DenialHints.of("getaddrinfo EAI_AGAIN example.test", true)).isEmpty();
  }
}
