package dev.lungo.platform.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.BackgroundThreads;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jetbrains.java.decompiler.main.Fernflower;
import org.jetbrains.java.decompiler.main.extern.IContextSource;
import org.jetbrains.java.decompiler.main.extern.IFernflowerLogger;
import org.jetbrains.java.decompiler.main.extern.IFernflowerPreferences;
import org.jetbrains.java.decompiler.main.extern.IResultSaver;
import org.jspecify.annotations.Nullable;

/**
 * The program that {@link ClassDecompiler} starts. For each group of class files on stdin, it
 * writes the source that Vineflower makes of them, which is empty if that failed. No class is ever
 * loaded.
 */
final class DecompilerProcess {
  private static final Map<String, Object> OPTIONS =
      Map.of(
          IFernflowerPreferences.INDENT_STRING, "  ",
          IFernflowerPreferences.NEW_LINE_SEPARATOR, "1",
          IFernflowerPreferences.THREADS, "1",
          IFernflowerPreferences.INCLUDE_JAVA_RUNTIME, "0",
          IFernflowerPreferences.DUMP_BYTECODE_ON_ERROR, "0",
          IFernflowerPreferences.DUMP_EXCEPTION_ON_ERROR, "0",
          IFernflowerPreferences.ERROR_MESSAGE, "");

  private DecompilerProcess() {}

  /** Takes the URIs of jars whose classes help to restore generic types. */
  public static void main(String[] jars) throws IOException {
    URL[] urls = new URL[jars.length];
    for (int at = 0; at < jars.length; at++) {
      urls[at] = URI.create(jars[at]).toURL();
    }
    Library library = new Library(new URLClassLoader(urls, ClassLoader.getPlatformClassLoader()));
    DataInputStream in = new DataInputStream(new FileInputStream(FileDescriptor.in));
    DataOutputStream out = new DataOutputStream(new FileOutputStream(FileDescriptor.out));
    try {
      while (true) {
        Map<String, byte[]> files = new TreeMap<>();
        for (int count = in.readInt(); count > 0; count--) {
          files.put(in.readUTF(), in.readNBytes(in.readInt()));
        }
        // This thread goes back to reading, so that it notices when lungo ends.
        BackgroundThreads.call(
            "decompiler",
            () -> {
              byte[] source = decompile(files, library).getBytes(UTF_8);
              out.writeInt(source.length);
              out.write(source);
              return true;
            });
      }
    } catch (EOFException ended) {
      // No more is wanted.
    }
  }

  private static String decompile(Map<String, byte[]> files, Library library) {
    Input input = new Input(files, new StringBuilder());
    try {
      Fernflower engine = new Fernflower(null, OPTIONS, IFernflowerLogger.NO_OP);
      engine.addSource(input);
      engine.addLibrary(library);
      engine.decompileContext();
      return input.source().toString();
    } catch (RuntimeException | VirtualMachineError | AssertionError failed) {
      return "";
    }
  }

  /** The class files by name, and the place for their source. */
  private record Input(Map<String, byte[]> files, StringBuilder source)
      implements IContextSource, IContextSource.IOutputSink {
    @Override
    public String getName() {
      return "input";
    }

    @Override
    public Entries getEntries() {
      List<Entry> classes =
          files.keySet().stream()
              .map(name -> Entry.atBase(name.substring(0, name.length() - CLASS_SUFFIX.length())))
              .toList();
      return new Entries(classes, List.of(), List.of());
    }

    @Override
    public @Nullable InputStream getInputStream(String name) {
      byte[] bytes = files.get(name);
      return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    @Override
    public IOutputSink createOutputSink(IResultSaver unused) {
      return this;
    }

    @Override
    public void acceptClass(String name, String file, @Nullable String text, int[] lines) {
      source.append(text == null ? "" : text);
    }

    @Override
    public void begin() {}

    @Override
    public void acceptDirectory(String name) {}

    @Override
    public void acceptOther(String name) {}

    @Override
    public void close() {}
  }

  /** The classes of the jars and the JDK, which are read only when Vineflower asks for one. */
  private record Library(ClassLoader resources) implements IContextSource {
    @Override
    public String getName() {
      return "library";
    }

    @Override
    public boolean isLazy() {
      return true;
    }

    @Override
    public Entries getEntries() {
      return Entries.EMPTY;
    }

    @Override
    public @Nullable InputStream getInputStream(String name) {
      return resources.getResourceAsStream(name);
    }
  }
}
