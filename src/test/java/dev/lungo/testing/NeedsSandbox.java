package dev.lungo.testing;

import dev.lungo.safety.sandbox.Sandbox;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIf;

/** Skips a test on a machine where Linux's sandbox does not start. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIf("dev.lungo.testing.NeedsSandbox$Probe#works")
public @interface NeedsSandbox {
  /** Tries the sandbox once. */
  final class Probe {
    private static final boolean WORKS =
        System.getProperty("os.name").equals("Linux")
            && Sandbox.check(System.getenv(), Path.of("").toAbsolutePath()).isEmpty();

    private Probe() {}

    public static boolean works() {
      return WORKS;
    }
  }
}
