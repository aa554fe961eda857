package dev.lungo.platform.document;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.spi.ToolProvider;

/** The public and protected members of compiled classes, as the JDK's {@code javap} prints them. */
final class ClassSignatures {
  private ClassSignatures() {}

  /** A text for each class file; none at all if any is corrupt. */
  static List<String> of(List<byte[]> classFiles) throws IOException {
    ToolProvider javap =
        ToolProvider.findFirst("javap")
            .orElseThrow(() -> new IOException("Reading a class file needs a JDK with javap."));
    Path folder = Files.createTempDirectory("lungo-");
    try {
      List<String> arguments = new ArrayList<>(List.of("-protected", "-constants"));
      for (byte[] classFile : classFiles) {
        arguments.add(
            Files.write(folder.resolve(arguments.size() + ".class"), classFile).toString());
      }
      StringWriter printed = new StringWriter();
      PrintWriter out = new PrintWriter(printed);
      int status = javap.run(out, out, arguments.toArray(String[]::new));
      String text =
          printed
              .toString()
              .replace("java.lang.String", "String")
              .replace("java.lang.Object", "Object");
      List<String> texts = List.of(text.split("(?<=\n}\n)"));
      return status == 0 && texts.size() == classFiles.size() ? texts : List.of();
    } finally {
      Arrays.stream(Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]))
          .forEach(File::delete);
      Files.deleteIfExists(folder);
    }
  }
}
