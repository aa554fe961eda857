package dev.lungo.builtin.compiler.build;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Marks the source sets that lack something because of another set of the same build. */
final class SiblingChecks {
  private static final String PROCESSORS =
      "META-INF/services/javax.annotation.processing.Processor";

  private SiblingChecks() {}

  static List<BuildModule> apply(List<BuildModule> modules, BuildInputs inputs) {
    Map<Path, SourceSet> checked = new HashMap<>();
    for (SourceSet set :
        new JvmBuild(JvmBuild.Kind.NONE, Path.of(""), "", modules, "").sourceSets()) {
      checked.put(set.output(), check(set, checked, inputs));
    }
    return modules.stream()
        .map(
            module ->
                new BuildModule(
                    module.folder(),
                    checked.getOrDefault(module.main().output(), module.main()),
                    checked.getOrDefault(module.test().output(), module.test()),
                    module.runner()))
        .toList();
  }

  private static SourceSet check(SourceSet set, Map<Path, SourceSet> earlier, BuildInputs inputs) {
    List<Path> processorPath = set.compiler().processorPath();
    boolean searchesPath =
        processorPath.isEmpty() && !set.compiler().flags().contains("-proc:none");
    boolean ownProcessor =
        processorPath.stream().anyMatch(entry -> !entry.toString().endsWith(".jar"));
    boolean complete = set.complete();
    for (Path entry : Stream.concat(set.classPath().stream(), set.modulePath().stream()).toList()) {
      SourceSet other = earlier.get(entry);
      if (other != null) {
        complete &= other.complete();
        ownProcessor |=
            searchesPath
                && Stream.concat(
                        Stream.of(entry), other.resources().stream().map(ResourceSet::root))
                    .anyMatch(root -> inputs.exists(root.resolve(PROCESSORS)));
      }
    }
    List<String> obstacles = new ArrayList<>(set.obstacles());
    if (ownProcessor) {
      obstacles.add("the build makes one of its own annotation processors");
    }
    return new SourceSet(
        set.roots(),
        set.filter(),
        set.generated(),
        set.output(),
        set.classPath(),
        set.modulePath(),
        set.moduleName(),
        set.compiler(),
        set.resources(),
        complete && !ownProcessor,
        obstacles);
  }
}
