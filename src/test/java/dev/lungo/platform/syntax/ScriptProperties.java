package dev.lungo.platform.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.text.PlainText;
import dev.lungo.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Compares our reading of a line with what the real bash does with it. */
class ScriptProperties {
  /** The lines hold no program but these, and run with no PATH in a folder of their own. */
  private static final String PRELUDE =
      "exec 9>>calls; record() { local IFS=$'\\1'; printf '%s\\2' \"$*\" >&9; };"
          + " p() { record p \"$@\"; }; q() { record q \"$@\"; }; PATH=;"
          + " for line; do (set --; eval \"$line\"; wait) </dev/null >/dev/null 2>&1; record NEXT; done";

  private static final List<String> PIECES =
      List.of(
          "p ",
          "q ",
          "p ",
          "q ",
          "p",
          " ",
          " ",
          "a",
          "b",
          "-",
          "; ",
          " && ",
          " || ",
          " | ",
          "\n",
          "\t",
          "\\\n",
          "\\",
          "\\ ",
          "'",
          "\"",
          "'a b'",
          "\"a b\"",
          "$'",
          "$",
          "$x",
          "${x}",
          "x=a",
          "x=q;",
          "$(q a)",
          "$(",
          "(",
          ")",
          "`",
          "`q b`",
          "${x:-",
          "}",
          "{ ",
          "{a,b}",
          "#",
          " #",
          "=",
          ">o ",
          " 2>&1",
          "<<E\n",
          "<<'E' ",
          "\nE\n",
          "<<<",
          "if p; then ",
          "; fi",
          "! ",
          "[[ ",
          " ]]",
          "\r",
          "for x in a; do ",
          "; done",
          "case a in a) ",
          ";; esac",
          "$((",
          "~");

  private static Path folder;
  private static Parsers parsers;

  @BeforeContainer
  static void makeFolder() throws IOException {
    folder = Files.createTempDirectory("lungo-script");
    parsers = new Parsers(folder);
  }

  @AfterContainer
  static void removeFolder() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }

  @Provide
  Arbitrary<List<String>> lines() {
    return Arbitraries.randomValue(
        random ->
            Stream.generate(
                    () ->
                        "p "
                            + String.join(
                                "",
                                random
                                    .ints(1 + random.nextInt(12), 0, PIECES.size())
                                    .mapToObj(PIECES::get)
                                    .toList()))
                .filter(line -> read(line).uncertainty().isEmpty())
                .limit(150)
                .toList());
  }

  @Property(tries = 10, seed = "1")
  void aScriptWithoutUncertaintyListsEverythingThatBashRuns(@ForAll("lines") List<String> lines)
      throws Exception {
    Machine.require("bash");
    Files.deleteIfExists(folder.resolve("calls"));
    ProcessBuilder bash =
        new ProcessBuilder("bash", "-c", PRELUDE, "bash").directory(folder.toFile());
    bash.command().addAll(lines);
    bash.environment().put("HOME", folder.toString());
    assertThat(bash.start().waitFor()).isZero();

    String[] runs = Files.readString(folder.resolve("calls")).split("NEXT\2", -1);
    assertThat(runs).hasSize(lines.size() + 1);
    List<String> missed = new ArrayList<>();
    for (int at = 0; at < lines.size(); at++) {
      for (String call : runs[at].split("\2")) {
        if (!call.isEmpty()
            && read(lines.get(at)).commands().stream()
                .noneMatch(command -> couldBe(command, call))) {
          missed.add(
              PlainText.reveal(
                  "\n"
                      + lines.get(at).replace('\n', '¶')
                      + "  ran  "
                      + call.replace('\1', '·').replace('\n', '¶')));
        }
      }
    }
    assertThat(missed).isEmpty();
  }

  @Example
  void wordsLoseTheirQuotesAndKeepWhatIsUnknown() {
    ShellScript script = read("x=b; p 'a b'\"$x\"\\* ~/c $y{1,2} 2>&1 >out");
    assertThat(script.uncertainty()).isEmpty();
    ShellScript.Command command = script.commands().get(1);
    assertThat(command.words())
        .extracting(ShellWord::value)
        .containsExactly("p", "a bb*", folder + "/c", "\0" + "1", "\0" + "2");
    assertThat(command.words()).noneMatch(ShellWord::isGlob);
    assertThat(command.redirects())
        .containsExactly(new ShellScript.Redirect(ShellWord.literal("out"), true));
  }

  @Example
  void aDollarSignThatStartsNoExpansionStandsForItself() {
    ShellScript script = read("sed -i s/^3$/three/ a.txt");
    assertThat(script.uncertainty()).isEmpty();
    assertThat(script.commands().get(0).words().get(2).value()).isEqualTo("s/^3$/three/");
  }

  private static ShellScript read(String line) {
    return ShellScript.read(line, Map.of("HOME", folder.toString()), parsers);
  }

  private static boolean couldBe(ShellScript.Command command, String call) {
    StringBuilder pattern = new StringBuilder("(?s)");
    for (ShellWord word : command.words()) {
      pattern.append(word.isKnown() && !word.isGlob() ? Pattern.quote(word.value() + "\1") : ".*");
    }
    return (call + "\1").matches(pattern.toString());
  }
}
