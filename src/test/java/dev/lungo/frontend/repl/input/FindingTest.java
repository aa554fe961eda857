package dev.lungo.frontend.repl.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FindingTest {
  @Test
  void aFilesOwnNameBeatsItsFoldersAndARunOfLettersBeatsScatteredOnes() {
    List<String> paths =
        List.of("c/a/r/t.py", "cart/view.py", "x/my_cart.py", "x/Cart.py", "x/other.py");
    assertThat(new FuzzyMatcher(paths).best("art", 9)).containsExactly(2, 3, 1, 0);
    assertThat(new FuzzyMatcher(paths).best("x/ CART", 9)).containsExactly(3, 2);
  }

  @Test
  void onlyMentionsOfRealFilesAreAttached(@TempDir Path temporary) throws IOException {
    Project project = new Project(temporary);
    for (String name : List.of("a.py", "b c.txt", "文档.md", "host.com", "d")) {
      project.write(name, "");
    }
    String draft = "See (@a.py), @\"b c.txt\"; 看看@文档.md的内容, me@host.com, @Override, @d.py, @a.py.";

    assertThat(FileMentions.files(draft, project.root)).containsExactly("a.py", "b c.txt", "文档.md");
  }
}
