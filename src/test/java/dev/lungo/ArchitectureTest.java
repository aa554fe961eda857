package dev.lungo;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** From the top down. A package that is not named is a feature. */
  private static final List<Set<String>> LEVELS =
      List.of(
          Set.of("cli"),
          Set.of("repl", "headless", "acp"),
          Set.of("agent"),
          Set.of(),
          Set.of("loop"),
          Set.of("model", "tool", "workspace", "syntax", "document"),
          Set.of("conversation", "json"));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("/test/"))
          .importPackages("dev.lungo");

  @Test
  void importsPointDownOnly() {
    Set<String> upward = new TreeSet<>();
    for (var type : CLASSES) {
      for (var dependency : type.getDirectDependenciesFromSelf()) {
        String target = dependency.getTargetClass().getBaseComponentType().getName();
        if (target.startsWith("dev.lungo.")) {
          String from = top(type.getName());
          if (!from.equals(top(target)) && level(from) >= level(top(target))) {
            upward.add(type.getName() + " -> " + target);
          }
        }
      }
    }
    assertThat(CLASSES.size()).isGreaterThan(100);
    assertThat(upward).isEmpty();
  }

  @Test
  void conversationNeedsOnlyTheJdk() {
    noClasses()
        .that()
        .resideInAPackage("dev.lungo.conversation")
        .should()
        .dependOnClassesThat()
        .resideOutsideOfPackages("java..", "org.jspecify..", "dev.lungo.conversation")
        .check(CLASSES);
  }

  @Test
  void onlyTheCommandLineTouchesTheProcess() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.lungo.cli")
        .should()
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .callMethod(System.class, "getenv")
        .orShould()
        .callMethod(System.class, "getenv", String.class)
        .orShould()
        .accessField(System.class, "in")
        .orShould()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .check(CLASSES);
  }

  @Test
  void onlyThePackagedPartOfTheOpenAiSdkIsUsed() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("com.openai.models..", "com.openai.services..", "com.openai.helpers..")
        .check(CLASSES);
  }

  private static String top(String className) {
    return className.split("\\.")[2];
  }

  private static int level(String name) {
    return IntStream.range(0, LEVELS.size())
        .filter(at -> LEVELS.get(at).contains(name))
        .findFirst()
        .orElse(LEVELS.indexOf(Set.of()));
  }
}
