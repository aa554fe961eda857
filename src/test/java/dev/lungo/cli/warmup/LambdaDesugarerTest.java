package dev.lungo.cli.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LambdaDesugarerTest {
  private static final String SOURCE =
      """
      import java.util.*;
      import java.util.concurrent.Callable;
      import java.util.function.*;

      public class Sample extends ArrayList<Object> implements Callable<List<Object>> {
        private final String own = "own";
        private long widened(long value) { return value + 1; }
        private static Character letter() { return 'a'; }
        private record Pair(String name, double weight) {}
        interface Named {
          default Supplier<String> name() { return () -> "in " + (this != null); }
        }
        class Inner {
          Supplier<String> outer() { return () -> own; }
        }

        public List<Object> call() {
          long wide = 1L << 40;
          double half = 0.5;
          Function<Integer, String> capturing = n -> own + wide + half + n;
          ToLongFunction<Character> fromCharacter = this::widened;
          Function<Integer, Long> boxing = this::widened;
          IntSupplier unboxing = Sample::letter;
          BiFunction<String, Integer, Pair> constructor = Pair::new;
          IntFunction<int[]> array = int[]::new;
          ToIntFunction<List<?>> ofInterface = List::size;
          Function<int[], int[]> copy = int[]::clone;
          LongConsumer dropsResult = this::widened;
          Consumer<Object> inherited = super::add;
          Function<String, String> varargs = String::format;
          Runnable serializable = (Runnable & java.io.Serializable) () -> add("serializable");
          dropsResult.accept(1);
          serializable.run();
          inherited.accept(capturing.apply(7));
          Collections.addAll(
              this,
              fromCharacter.applyAsLong('a'),
              boxing.apply(2),
              unboxing.getAsInt(),
              constructor.apply("p", 3).toString(),
              copy.apply(array.apply(4)).length,
              ofInterface.applyAsInt(List.of(1, 2)),
              varargs.apply("%%"),
              new Named() {}.name().get(),
              new Inner().outer().get());
          try {
            ((Function) capturing).apply("not a number");
          } catch (ClassCastException expected) {
            add("cast");
          }
          return List.of(List.copyOf(this), capturing.getClass().isHidden());
        }
      }
      """;

  @TempDir Path folder;

  @Test
  void everyKindOfLambdaWorksAsBeforeButIsAnOrdinaryClass() throws Exception {
    Path source = Files.writeString(folder.resolve("Sample.java"), SOURCE);
    ToolProvider.getSystemJavaCompiler()
        .run(null, null, null, "--release=17", "-Xlint:none", source.toString());
    List<?> before = run();
    assertThat((List<?>) before.get(0)).hasSize(12);
    assertThat(before.get(1)).isEqualTo(true);

    LambdaDesugarer.main(new String[] {folder.toString()});

    assertThat(run()).isEqualTo(List.of(before.get(0), false));
  }

  private List<?> run() throws Exception {
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, null)) {
      return (List<?>)
          ((Callable<?>) loader.loadClass("Sample").getConstructor().newInstance()).call();
    }
  }
}
