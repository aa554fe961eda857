package dev.lungo.workspace;

import io.github.cdimascio.dotenv.DotenvEntry;
import io.github.cdimascio.dotenv.internal.DotenvParser;
import io.github.cdimascio.dotenv.internal.DotenvReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code .env} files. */
public final class DotEnv {
  private DotEnv() {}

  /** The variables of the text of such a file. Lines that set nothing are passed over. */
  public static Map<String, String> parse(String text) {
    DotenvReader lines =
        new DotenvReader("", "") {
          @Override
          public List<String> read() {
            return text.lines().map(line -> line.strip().replaceFirst("^export\\s+", "")).toList();
          }
        };
    Map<String, String> variables = new LinkedHashMap<>();
    for (DotenvEntry entry : new DotenvParser(lines, false, false).parse()) {
      variables.put(entry.getKey(), entry.getValue().replaceFirst("^'(.*)'$", "$1"));
    }
    return variables;
  }
}
