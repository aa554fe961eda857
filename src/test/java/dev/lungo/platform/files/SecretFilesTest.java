package dev.lungo.platform.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretFilesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        ".env",
        "api/.env.local",
        ".ENV",
        ".env-prod",
        "prod.env",
        ".envrc",
        "id_ed25519",
        "tls/example.com.key",
        "server.pem",
        ".npmrc"
      })
  void knowsFilesOfSecrets(String path) {
    assertThat(SecretFiles.holdsSecrets(Path.of(path))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".env.example",
        ".env.local.sample",
        "example.env",
        ".environment",
        "id_rsa.pub",
        "env.py",
        ".env/lib/site.py",
        "Key.java",
        "/"
      })
  void leavesOtherFilesAlone(String path) {
    assertThat(SecretFiles.holdsSecrets(Path.of(path))).isFalse();
  }

  @Test
  void showsALineWithItsNameOnly() {
    assertThat(SecretFiles.nameOnly("export TOKEN='a=b'")).isEqualTo("export TOKEN=[secret:TOKEN]");
    assertThat(SecretFiles.nameOnly("# OLD=abc")).isEqualTo("# OLD=[secret:OLD]");
    assertThat(SecretFiles.nameOnly("EMPTY=")).isEqualTo("EMPTY=");
    assertThat(List.of("MIIEvQIBADANBg", "kqhkiG9w0B==", "kqhkiG9w0Ba=", "# it is hunter2"))
        .allMatch(line -> SecretFiles.nameOnly(line).equals("[secret]"));
  }
}
