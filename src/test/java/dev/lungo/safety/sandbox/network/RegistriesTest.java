package dev.lungo.safety.sandbox.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.net.HostPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistriesTest {
  private static final HostPort MIRROR = new HostPort("yes.test", 443);

  @TempDir private Path home;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          .m2/settings.xml        | <s xmlns="https://no.test"><!-- <url>https://no.test</url> --><url>~ https://YES.test/m</url>
          .gradle/init.d/a.gradle | // url 'https://no.test'~//maven("https://no.test")~maven { url = uri("https://yes.test/m") }
          .gradle/init.gradle.kts | repositories { maven("https://yes.test/m") }
          .npmrc                  | proxy=https://no.test~;registry=https://no.test~@a:registry = https://me:hush@yes.test/
          .yarnrc.yml             | httpsProxy: "https://no.test"~npmRegistryServer: "https://yes.test"
          .config/pip/pip.conf    | [global]~extra-index-url =~  https://a.test/~  https://yes.test/~proxy = https://no.test
          .config/uv/uv.toml      | extra-index-url = [~"https://yes.test/simple",~]~# url = "https://no.test"
          .cargo/config.toml      | [http]~proxy = "https://no.test"~[source.m]~registry = "sparse+https://yes.test/i/"
          .config/go/env          | GOPROXY=https://a.test,https://yes.test,direct
          """)
  void mirrorInTheUsersSettingsIsCovered(String name, String lines) throws IOException {
    write(home.resolve(name), lines.replace("~", "\r\n"));
    Registries registries = registries(Map.of(), home, List.of());

    assertThat(registries.covers(MIRROR)).isTrue();
    assertThat(registries.covers(new HostPort("yes.test", 22))).isFalse();
    assertThat(registries.covers(new HostPort("no.test", 443))).isFalse();
  }

  @Test
  void variablesNameMirrorsAlsoOnThisMachine() {
    Registries registries =
        registries(
            Map.of(
                "npm_config_registry", "http://127.0.0.1:4873/",
                "CARGO_REGISTRIES_OURS_INDEX", "sparse+https://yes.test/",
                "DATABASE_URL", "http://localhost:5984"),
            home,
            List.of());

    assertThat(registries.covers(MIRROR)).isTrue();
    assertThat(registries.hostPorts()).containsExactly(4873);
  }

  @Test
  void fileThatTheModelCanWriteNamesNoMirror() throws IOException {
    Path workspace = Files.createDirectory(home.resolve("project")).toRealPath();
    write(workspace.resolve(".npmrc"), "registry=https://yes.test/");
    Files.createSymbolicLink(home.resolve(".npmrc"), workspace.resolve(".npmrc"));

    assertThat(registries(Map.of(), home, List.of()).covers(MIRROR)).isTrue();
    assertThat(registries(Map.of(), home, List.of(workspace)).covers(MIRROR)).isFalse();
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private static Registries registries(
      Map<String, String> variables, Path home, List<Path> writable) {
    return new Registries(new ToolSettings(variables, home, writable));
  }
}
