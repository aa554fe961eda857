package dev.lungo.safety.sandbox;

import java.nio.file.Path;
import java.util.List;

/** Paths in the workspace that another feature wants the sandbox to keep read-only. */
public interface ReadOnlyPaths {
  ReadOnlyPaths NONE =
      new ReadOnlyPaths() {
        @Override
        public List<Path> during(String command) {
          return List.of();
        }

        @Override
        public String explainFailure(String command) {
          return "";
        }
      };

  /** The paths that this command may not write. */
  List<Path> during(String command);

  /** What to tell the model when the command seems to have failed because of them. */
  String explainFailure(String command);
}
