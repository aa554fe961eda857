package dev.lungo.platform.files;

import io.github.cdimascio.dotenv.DotenvEntry;
import io.github.cdimascio.dotenv.internal.DotenvParser;
import io.github.cdimascio.dotenv.internal.DotenvReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code .env} files. */
public final class DotEnv {
  private DotEnv() {}

  /**
   * Parses the variables that are set on one line each. Lines are parsed separately, so that a
   * stray quote cannot affect the others. As in a shell, {@code #} begins a comment only after a
   * space.
   */
  public static Map<String, String> parse(String text) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String line : text.lines().toList()) {
      String tidy =
          line.strip()
              .replaceFirst("^export\\s+", "")
              .replaceFirst("^([\\w.-]+\\s*=\\s*)([^\\s\"'#][^\\s#]*#\\S*)", "$1\"$2\"");
      DotenvReader reader =
          new DotenvReader("", "") {
            @Override
            public List<String> read() {
              return List.of(tidy);
            }
          };
      for (DotenvEntry entry : new DotenvParser(reader, false, false).parse()) {
        variables.put(entry.getKey(), entry.getValue().replaceFirst("^'(.*)'$", "$1"));
      }
    }
    return variables;
  }
}
