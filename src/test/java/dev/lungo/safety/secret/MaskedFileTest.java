package dev.lungo.safety.secret;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.conversation.ToolException;
import dev.lungo.safety.secret.Secret.Strength;
import org.junit.jupiter.api.Test;

class MaskedFileTest {
  @Test
  void textThatEqualsAPlaceholderInUseNeverBecomesTheValue() throws ToolException {
    SecretMasker masker = new SecretMasker(value -> false);
    masker.mask("password=Maple87!", Strength.WEAK);
    var file =
        new MaskedFile(
            "It shows [secret:password].\npassword=Maple87!\n",
            text -> masker.masks(text, Strength.WEAK));
    assertThatThrownBy(() -> file.mark("It prints [secret:password]."))
        .hasMessageContaining("also plain text");
  }

  @Test
  void aValueCanBeCopiedWithItsLineAndNotWithout() throws ToolException {
    SecretMasker masker = new SecretMasker(value -> false);
    String test = "def test_a():\n    log_in(password=\"Maple87!\")\n";
    MaskedFile file = new MaskedFile(test, text -> masker.masks(text, Strength.WEAK));
    assertThat(file.restore(file.text().replace("_a", "_b") + file.text()))
        .isEqualTo(test.replace("_a", "_b") + test);
    assertThatThrownBy(() -> file.restore(file.mark("print('[secret:password]')\n") + file.text()))
        .hasMessageContaining("cannot be copied");
  }
}
