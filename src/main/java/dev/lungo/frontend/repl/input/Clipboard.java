package dev.lungo.frontend.repl.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.document.DocumentReader;
import dev.lungo.platform.process.ProgramPath;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/**
 * Reads the system's clipboard. A terminal can paste only text, so an image has to be fetched with
 * the desktop's own program: PowerShell under WSL, osascript on macOS, wl-paste or xclip on Linux.
 */
public final class Clipboard implements AutoCloseable {
  private static final int TIMEOUT_SECONDS = 10;
  private static final long MAX_BYTES = 100_000_000;
  private static final String POWERSHELL_FOLDER = "/mnt/c/Windows/System32/WindowsPowerShell/v1.0";

  /** WSL passes an image on to Linux programs only as a BMP, so Windows is asked directly. */
  private static final String POWERSHELL =
      "Add-Type -AssemblyName System.Windows.Forms,System.Drawing;"
          + " $image = [Windows.Forms.Clipboard]::GetImage();"
          + " if ($image) { $png = New-Object IO.MemoryStream;"
          + " $image.Save($png, [Drawing.Imaging.ImageFormat]::Png);"
          + " [Convert]::ToBase64String($png.ToArray()) }";

  /** The image of a file that was copied in the Finder is only its icon. */
  private static final String FINDER_FILE =
      "if (clipboard info for «class furl») is not {} then POSIX path of (the clipboard as «class furl»)";

  private final Map<String, String> environment;
  private final List<Path> saved = new CopyOnWriteArrayList<>();

  Clipboard(Map<String, String> environment) {
    this.environment = environment;
  }

  /**
   * What to paste: the path of a private copy of the clipboard's image, or else its text.
   *
   * @param workspace no program is taken from here, as these run outside the sandbox
   */
  public Optional<String> read(Path workspace) throws IOException {
    Programs programs = new Programs(workspace);
    String copiedFile = programs.text("osascript", "-e", FINDER_FILE).strip();
    if (copiedFile.startsWith("/")) {
      return Optional.of(copiedFile);
    }
    Optional<String> image = readImage(programs);
    if (image.isPresent()) {
      return image;
    }
    String text = programs.text("pbpaste");
    text = text.isEmpty() ? programs.text("wl-paste", "--no-newline", "--type", "text") : text;
    text = text.isEmpty() ? programs.text("xclip", "-selection", "clipboard", "-o") : text;
    if (!programs.anyFound) {
      throw new IOException(
          "Ctrl-V needs wl-paste (from wl-clipboard) or xclip. Install one, or paste the image's path.");
    }
    return text.isEmpty() || text.contains("\0") ? Optional.empty() : Optional.of(text);
  }

  private Optional<String> readImage(Programs programs) throws IOException {
    String base64 = programs.text("powershell.exe", "-NoProfile", "-STA", "-Command", POWERSHELL);
    String hex = programs.text("osascript", "-e", "the clipboard as «class PNGf»");
    Optional<String> image;
    try {
      image =
          save(
              hex.contains("PNGf")
                  ? HexFormat.of().parseHex(hex.replaceAll("^.*PNGf|\\P{XDigit}", ""))
                  : Base64.getMimeDecoder().decode(base64));
    } catch (IllegalArgumentException damaged) {
      image = Optional.empty();
    }
    for (String type : List.of("image/png", "image/jpeg", "image/webp", "image/gif")) {
      if (image.isEmpty()) {
        image = save(programs.run("wl-paste", "--no-newline", "--type", type));
      }
      if (image.isEmpty()) {
        image = save(programs.run("xclip", "-selection", "clipboard", "-t", type, "-o"));
      }
    }
    return image;
  }

  /**
   * The file, or a copy of it if it is about to vanish. On macOS, a screenshot that is dragged from
   * its thumbnail is deleted seconds later.
   */
  Path keep(Path image) {
    try {
      return image.toString().contains("/TemporaryItems/") && Files.size(image) <= MAX_BYTES
          ? save(Files.readAllBytes(image)).map(Path::of).orElse(image)
          : image;
    } catch (IOException unreadable) {
      return image; // The read that attaches it will say why.
    }
  }

  /** The bytes decide what they are, since xclip may answer any request with text. */
  private Optional<String> save(byte[] bytes) throws IOException {
    String type = DocumentReader.mediaType(bytes);
    if (type == null || !type.startsWith("image/")) {
      return Optional.empty();
    }
    Path folder = Files.createTempDirectory("lungo-");
    Path file = folder.resolve("clipboard-" + (saved.size() + 1) + type.replace("image/", "."));
    saved.add(file);
    return Optional.of(Files.write(file, bytes).toString());
  }

  /** Deletes the copies. A session holds the images that were sent. Any thread may call it. */
  @Override
  public void close() {
    for (Path file : saved) {
      try {
        Files.deleteIfExists(file);
        Files.deleteIfExists(file.resolveSibling(""));
      } catch (IOException inUse) {
        // It stays in the system's temporary folder, where only this user can read it.
      }
    }
  }

  /** Runs those of the clipboard programs that are installed. */
  private final class Programs {
    private final Path workspace;
    private boolean anyFound;

    Programs(Path workspace) {
      this.workspace = workspace;
    }

    String text(String name, String... arguments) throws IOException {
      return new String(run(name, arguments), UTF_8);
    }

    /** What the program prints; nothing if it is missing or fails. */
    byte[] run(String name, String... arguments) throws IOException {
      List<String> folders = new ArrayList<>(ProgramPath.of(environment).folders());
      folders.add(POWERSHELL_FOLDER);
      Optional<Path> program = new ProgramPath(folders).findOutside(List.of(workspace), name);
      if (program.isEmpty()) {
        return new byte[0];
      }
      anyFound = true;
      Path output = Files.createTempFile("lungo-", "");
      try {
        ProcessBuilder builder = new ProcessBuilder(program.get().toString());
        builder.command().addAll(List.of(arguments));
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process =
            builder.redirectOutput(output.toFile()).redirectError(Redirect.DISCARD).start();
        process.getOutputStream().close();
        if (process
            .onExit()
            .completeOnTimeout(process, TIMEOUT_SECONDS, TimeUnit.SECONDS)
            .join()
            .isAlive()) {
          process.destroyForcibly();
          throw new IOException(
              name
                  + " did not answer within "
                  + TIMEOUT_SECONDS
                  + " s. Paste the image's path instead.");
        } else if (Files.size(output) > MAX_BYTES) {
          throw new IOException("The clipboard holds more than 100 MB. Copy a smaller image.");
        }
        return process.exitValue() == 0 ? Files.readAllBytes(output) : new byte[0];
      } finally {
        Files.deleteIfExists(output);
      }
    }
  }
}
