package dev.lungo;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.lungo.agent.AllSettings;
import dev.lungo.config.Key;
import dev.lungo.tool.Feature;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final Set<String> FEATURE_GROUPS =
      Set.of("provider", "builtin", "extension", "safety", "context", "history");

  /** From the top down. A package may import those of a lower level, and of its own group. */
  private static final List<Set<String>> LEVELS =
      List.of(
          Set.of("cli"),
          Set.of("frontend"),
          Set.of("agent"),
          FEATURE_GROUPS,
          Set.of("loop"),
          Set.of("model", "tool", "config"),
          Set.of("platform"),
          Set.of("conversation"));

  /** The features whose entry class is no {@link Feature}, as they add no tool or command. */
  private static final Set<String> OTHER_ENTRIES = Set.of("Sandbox", "Guards", "SyntaxCheck");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("/test/"))
          .importPackages("dev.lungo");

  @Test
  void importsPointDownOnly() {
    assertThat(CLASSES.size()).isGreaterThan(100);
    assertThat(
            imports(
                (from, to) ->
                    level(from) > level(to)
                        || (level(from) == level(to)
                            && !group(from).equals(group(to))
                            && !isFeature(to))))
        .isEmpty();
  }

  @Test
  void noPackagesImportEachOtherInACircle() {
    Map<String, Set<String>> imported = new TreeMap<>();
    for (JavaClass from : CLASSES) {
      Set<String> targets =
          imported.computeIfAbsent(from.getPackageName(), unused -> new TreeSet<>());
      from.getDirectDependenciesFromSelf()
          .forEach(
              use -> targets.add(use.getTargetClass().getBaseComponentType().getPackageName()));
      targets.remove(from.getPackageName());
    }
    // Take away what imports nothing that is left, and what nothing left imports. Circles remain.
    for (boolean shrunk = true; shrunk; ) {
      imported.values().forEach(targets -> targets.retainAll(imported.keySet()));
      shrunk =
          imported.values().removeIf(Set::isEmpty)
              || imported
                  .keySet()
                  .retainAll(imported.values().stream().flatMap(Set::stream).toList());
    }
    assertThat(imported.keySet()).as("%s", imported).isEmpty();
  }

  @Test
  void noFrontEndImportsAnother() {
    slices().matching("dev.lungo.frontend.(*)..").should().notDependOnEachOther().check(CLASSES);
  }

  @Test
  void aFeatureKnowsAnotherOnlyByItsEntryClassAndWhatThatHandsOut() {
    Set<JavaClass> surface = new HashSet<>();
    for (JavaClass type : CLASSES) {
      if (type.isAssignableTo(Feature.class) || OTHER_ENTRIES.contains(type.getSimpleName())) {
        expose(type, surface);
      }
    }
    List.copyOf(surface).forEach(type -> surface.add(outermost(type)));
    assertThat(
            imports(
                (from, to) ->
                    isFeature(from)
                        && isFeature(to)
                        && !feature(from).equals(feature(to))
                        && !surface.contains(outermost(to))))
        .isEmpty();
  }

  @Test
  void noTwoTypesShareAName() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src"))) {
      assertThat(
              files
                  .filter(file -> file.toString().contains("/java/dev/lungo/"))
                  .map(file -> file.getFileName().toString())
                  .filter(name -> name.matches("[A-Z]\\w*\\.java")))
          .hasSizeGreaterThan(100)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void everySettingIsInTheCatalogOnceAndInTheDocs() throws Exception {
    List<Key<?>> declared = new ArrayList<>();
    for (JavaClass type : CLASSES) {
      for (var member : type.getFields()) {
        if (member.getRawType().isEquivalentTo(Key.class)
            && member.getModifiers().contains(JavaModifier.STATIC)) {
          Field field = member.reflect();
          field.setAccessible(true);
          declared.add((Key<?>) field.get(null));
        }
      }
    }
    assertThat(AllSettings.CATALOG.keys())
        .containsExactlyInAnyOrderElementsOf(declared)
        .extracting(Key::name)
        .doesNotHaveDuplicates();
    assertThat(Files.readString(Path.of("docs/settings.md")))
        .contains(
            declared.stream()
                .filter(Key::isSaved)
                .map(key -> "`" + key.name().split("\\.")[0])
                .toList());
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
        .resideOutsideOfPackage("dev.lungo.cli..")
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

  /** The uses of one of our types by another that pass the test. */
  private static Set<String> imports(BiPredicate<JavaClass, JavaClass> test) {
    Set<String> found = new TreeSet<>();
    for (JavaClass from : CLASSES) {
      for (Dependency dependency : from.getDirectDependenciesFromSelf()) {
        JavaClass to = dependency.getTargetClass().getBaseComponentType();
        if (to.getName().startsWith("dev.lungo.") && test.test(from, to)) {
          found.add(from.getName() + " -> " + to.getName());
        }
      }
    }
    return found;
  }

  /** Adds a type and all that its public methods, and those of its nested types, take or return. */
  private static void expose(JavaClass type, Set<JavaClass> surface) {
    if (type.getName().startsWith("dev.lungo.") && surface.add(type)) {
      for (var method : type.getMethods()) {
        if (method.getModifiers().contains(JavaModifier.PUBLIC)) {
          method.getAllInvolvedRawTypes().forEach(used -> expose(used, surface));
        }
      }
    }
  }

  private static JavaClass outermost(JavaClass type) {
    return type.getEnclosingClass().map(ArchitectureTest::outermost).orElse(type);
  }

  private static String group(JavaClass type) {
    return type.getPackageName().split("\\.")[2];
  }

  private static boolean isFeature(JavaClass type) {
    return FEATURE_GROUPS.contains(group(type));
  }

  private static String feature(JavaClass type) {
    return group(type).equals("provider") ? "provider" : type.getPackageName().split("\\.")[3];
  }

  private static int level(JavaClass type) {
    return IntStream.range(0, LEVELS.size())
        .filter(at -> LEVELS.get(at).contains(group(type)))
        .findFirst()
        .orElseThrow();
  }
}
