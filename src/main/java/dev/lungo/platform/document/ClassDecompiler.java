package dev.lungo.platform.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.process.BackgroundThreads;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Turns class files into Java source, in a JVM that it starts on need and keeps until closed. */
public final class ClassDecompiler implements AutoCloseable {
  /** What the model is told about such source. */
  public static final String NOTE =
      "Decompiled: there are no comments, and line numbers are not those of a stack trace.";

  private static final int HEAP_MEGABYTES = 512;

  /** The words that decompiled source can hold although the class file does not. */
  private static final String SYNTAX =
      """
      abstract assert boolean break byte case catch char class continue default do double else enum
      exports extends false final finally float for if implements import instanceof int interface
      label length long module native new non null opens override package permits private protected
      provides public record requires return sealed short static strictfp super switch synchronized
      this throws to transient transitive true try uses var void volatile when while with yield
      """;

  private final List<String> context;
  private final Cancellation cancellation;
  private @Nullable Process process;

  /** Takes the jars in which to look for the types that the classes use, besides the JDK. */
  public ClassDecompiler(List<Path> jars, Cancellation cancellation) {
    context = jars.stream().map(jar -> jar.toUri().toASCIIString()).toList();
    this.cancellation = cancellation;
  }

  /** A text in lower case that holds each word of these files' source, and is cheap to make. */
  public static String vocabulary(Map<String, byte[]> files) {
    StringBuilder words = new StringBuilder(SYNTAX);
    files.values().forEach(bytes -> words.append(new String(bytes, ISO_8859_1)));
    return words.toString().toLowerCase(Locale.ROOT);
  }

  /** The source, in UTF-8, of the class file {@code name}, given with those nested in it. */
  public byte[] decompile(String name, Map<String, byte[]> files) throws IOException {
    if (process == null) {
      process = DecoderJvm.start(DecompilerProcess.class, HEAP_MEGABYTES, context);
    }
    Process running = process;
    String problem = "it is corrupt, or needs more memory than is allowed";
    try (Cancellation.Registration unused = cancellation.onCancel(running::destroyForcibly)) {
      byte[] source =
          BackgroundThreads.call("decompiler", () -> exchange(running, files))
              .get(DecoderJvm.MAX_SECONDS, TimeUnit.SECONDS);
      if (source.length > 0) {
        return source;
      }
    } catch (ExecutionException crashed) {
      close();
    } catch (TimeoutException slow) {
      close();
      problem = "it takes more than " + DecoderJvm.MAX_SECONDS + " s";
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    throw new IOException(name + " cannot be decompiled: " + problem + ". Try javap.");
  }

  private static byte[] exchange(Process process, Map<String, byte[]> files) throws IOException {
    DataOutputStream out = new DataOutputStream(process.getOutputStream());
    out.writeInt(files.size());
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      out.writeUTF(file.getKey());
      out.writeInt(file.getValue().length);
      out.write(file.getValue());
    }
    out.flush();
    DataInputStream in = new DataInputStream(process.getInputStream());
    return in.readNBytes(in.readInt());
  }

  @Override
  public void close() {
    if (process != null) {
      process.destroyForcibly();
      process = null;
    }
  }
}
