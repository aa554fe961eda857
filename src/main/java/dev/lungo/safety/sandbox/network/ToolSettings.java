package dev.lungo.safety.sandbox.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Gives the text of the user's own settings for each build tool, without comments. A file that the
 * model can write is never read.
 *
 * @param writable what the model can change
 */
record ToolSettings(Map<String, String> environment, Path home, List<Path> writable) {
  private static final String COMMENT = "(?s:<!--.*?-->)|(?m:(^|[ \\t])(#|;|// |//(?=\\w+[ (])).*)";

  String maven() {
    return read(home.resolve(".m2/settings.xml"));
  }

  String gradleScripts() {
    File[] more = gradleHome().resolve("init.d").toFile().listFiles();
    return read(gradleHome().resolve("init.gradle"), gradleHome().resolve("init.gradle.kts"))
        + read(
            Stream.of(Objects.requireNonNullElse(more, new File[0]))
                .map(File::toPath)
                .toArray(Path[]::new));
  }

  String gradleProperties() {
    return read(gradleHome().resolve("gradle.properties"));
  }

  String npm() {
    Path npmrc = moved("NPM_CONFIG_USERCONFIG", home.resolve(".npmrc"));
    return read(npmrc, home.resolve(".yarnrc"), home.resolve(".yarnrc.yml"));
  }

  String pip() {
    return read(
        moved("PIP_CONFIG_FILE", config().resolve("pip/pip.conf")),
        Path.of("/etc/pip.conf"),
        home.resolve(".pip/pip.conf"),
        macConfig().resolve("pip/pip.conf"));
  }

  String uv() {
    return read(
        moved("UV_CONFIG_FILE", config().resolve("uv/uv.toml")), Path.of("/etc/uv/uv.toml"));
  }

  String cargo() {
    Path cargo = moved("CARGO_HOME", home.resolve(".cargo"));
    return read(cargo.resolve("config.toml"), cargo.resolve("config"));
  }

  String go() {
    return read(moved("GOENV", config().resolve("go/env")), macConfig().resolve("go/env"));
  }

  String git() {
    return read(home.resolve(".gitconfig"), config().resolve("git/config"));
  }

  private Path gradleHome() {
    return moved("GRADLE_USER_HOME", home.resolve(".gradle"));
  }

  private Path config() {
    return moved("XDG_CONFIG_HOME", home.resolve(".config"));
  }

  private Path macConfig() {
    return home.resolve("Library/Application Support");
  }

  private Path moved(String variable, Path usual) {
    String path =
        environment.getOrDefault(
            variable, environment.getOrDefault(variable.toLowerCase(Locale.ROOT), ""));
    return path.startsWith("/") ? Path.of(path) : usual;
  }

  private String read(Path... files) {
    StringJoiner text = new StringJoiner("\n", "", "\n");
    for (Path file : files) {
      try {
        if (file.toFile().isFile() && !isWritable(file) && !isWritable(file.toRealPath())) {
          text.add(Files.readString(file, ISO_8859_1).replaceAll(COMMENT, ""));
        }
      } catch (IOException unreadable) {
        // The tool cannot read it either.
      }
    }
    return text.toString();
  }

  private boolean isWritable(Path file) {
    return writable.stream().anyMatch(file::startsWith);
  }
}
