package dev.lungo.builtin.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.tree.FileTree;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The shortcuts of a search never lose a line that the regular expression matches. */
class RegexShortcutsTest {

  @Provide
  Arbitrary<String> patterns() {
    return joined(
        "a ab abc B é 😀 1 0 {02} {1,} \\d \\W . ? * + *? {2} {0,1} {,2} { } | ( ) (?i) (?:a|bc) (?i:ab) (?P<n>abc) (abc)"
            + " [ab] []a] [^a] [[:alpha:]] [a\\]] \\. \\( \\w \\b \\x61 \\x{61} \\141 \\pL \\p{Lu}"
            + " \\Qa(\\E \\Q\\E ^ $ ]",
        6);
  }

  @Provide
  Arbitrary<List<String>> lines() {
    return joined("a a ab abc ABC b B c é É 😀 1 . ( ] { } ,", 6).list().ofSize(30);
  }

  private static Arbitrary<String> joined(String pieces, int most) {
    return Arbitraries.of(pieces.split(" "))
        .list()
        .ofMinSize(1)
        .ofMaxSize(most)
        .map(parts -> String.join("", parts));
  }

  @Property(tries = 3000, seed = "1")
  void agreeWithTheEngine(@ForAll("patterns") String pattern, @ForAll("lines") List<String> lines)
      throws Exception {
    Pattern engine;
    try {
      engine = Pattern.compile(pattern);
    } catch (PatternSyntaxException invalid) {
      assertThatThrownBy(() -> SearchQuery.of(pattern)).isInstanceOf(ToolException.class);
      return;
    }
    SearchQuery query = SearchQuery.of(pattern);
    for (String line : lines) {
      boolean matches = engine.matcher(line).find();
      assertThat(query.find(line, () -> false) >= 0).as(line).isEqualTo(matches);
      byte[] bytes = line.getBytes(UTF_8);
      FileTree.Entry file =
          new FileTree.Entry(Path.of("f"), "f", FileTree.Kind.FILE, bytes.length, 0, 0, 0, false);
      TrigramFilter filter = TrigramFilter.of(file, new ByteArrayInputStream(bytes));
      assertThat(!matches || filter.allows(query.required())).as(line).isTrue();
      BytePrefilter prefilter = new BytePrefilter(query.required());
      for (int blanks = 60; matches && blanks < 72; blanks++) { // The line crosses a buffer's end.
        byte[] longer = ("\n".repeat(blanks) + line + "\n".repeat(80)).getBytes(UTF_8);
        assertThat(mayMatch(prefilter, longer, 70)).as(line).isTrue();
      }
    }
  }

  @Example
  void thePrefilterRulesOutAFileThatLacksARequiredPart() throws Exception {
    BytePrefilter prefilter =
        new BytePrefilter(SearchQuery.of("class\\s+Order|[0-9a-f]{5}").required());
    byte[] bytes = "class Cart {}\n".repeat(100).getBytes(UTF_8);
    assertThat(mayMatch(prefilter, bytes, 128)).isFalse();
  }

  private static boolean mayMatch(BytePrefilter prefilter, byte[] bytes, int size)
      throws Exception {
    ByteArrayInputStream in = new ByteArrayInputStream(bytes);
    byte[] buffer = new byte[size];
    return prefilter.mayMatch(in, buffer, in.readNBytes(buffer, 0, size), () -> false);
  }
}
