package dev.lungo.platform.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParsersTest {
  @TempDir static Path cache;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.sh   | echo hi            | command
          A.java | class A {}         | class_declaration
          a.kt   | fun a() {}         | function_declaration
          a.PY   | def a(): pass      | function_definition
          a.mjs  | function a() {}    | function_declaration
          a.ts   | type A = string;   | type_alias_declaration
          a.tsx  | let a = <b/>;      | lexical_declaration
          a.go   | package a          | package_clause
          a.rs   | fn a() {}          | function_item
          a.c    | int a() {}         | function_definition
          a.h    | namespace a {}     | namespace_definition
          a.cs   | class A {}         | class_declaration
          """)
  void parsesEachLanguageByFileName(String file, String source, String type) {
    assertThat(
            new Parsers(cache)
                .parse(
                    Grammar.ofFile(file).orElseThrow(),
                    source + "\n",
                    root -> root.children().get(0).type() + " " + root.hasError()))
        .contains(type + " false");
  }

  @Test
  void knowsFenceNames() {
    assertThat(Grammar.ofFence("Python title=x")).contains(Grammar.PYTHON);
    assertThat(Grammar.ofFence("rust,ignore")).contains(Grammar.RUST);
    assertThat(Grammar.ofFence("")).isEmpty();
    assertThat(Grammar.ofFile("notes.python")).isEmpty();
  }

  @Test
  void positionsAreThoseOfTheStringOnEveryThread() {
    Parsers parsers = new Parsers(cache);
    String source = "echo '说😀x';\n".repeat(3000);
    assertThat(
            IntStream.range(0, 8)
                .parallel()
                .mapToObj(
                    unused ->
                        parsers.parse(
                            Grammar.BASH,
                            source,
                            root -> {
                              SyntaxNode last = root.children().get(5998);
                              return last.line() + " " + last.text();
                            })))
        .containsOnly(Optional.of("3000 echo '说😀x'"));
  }

  @Test
  void refusesTextPastTheLimit() {
    String source = "a\n".repeat(Parsers.MAX_CHARACTERS);
    assertThat(new Parsers(cache).parse(Grammar.BASH, source, SyntaxNode::type)).isEmpty();
  }

  @Test
  void replacesADamagedLibrary(@TempDir Path own) throws IOException {
    assertThat(new Parsers(cache).unavailable(Grammar.GO))
        .isEmpty(); // Keeps the JVM off this copy.
    assertThat(new Parsers(own).unavailable(Grammar.GO)).isEmpty();
    Path library;
    try (Stream<Path> files = Files.walk(own)) {
      library = files.filter(file -> file.toString().contains("sitter-go")).findAny().orElseThrow();
    }
    byte[] whole = Files.readAllBytes(library);
    Files.write(library, Arrays.copyOf(whole, 100));

    assertThat(new Parsers(own).unavailable(Grammar.GO)).isEmpty();
    assertThat(library).hasBinaryContent(whole);
  }

  @Test
  void saysWhyWhenTheCacheCannotBeWritten(@TempDir Path own) throws IOException {
    Parsers parsers = new Parsers(Files.createFile(own.resolve("not-a-folder")));
    assertThat(parsers.parse(Grammar.BASH, "ls", SyntaxNode::type)).isEmpty();
    assertThat(parsers.unavailable(Grammar.BASH).orElseThrow()).contains("not-a-folder");
  }
}
