package dev.lungo.bench;

import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A script that reads the files f0.txt, f1.txt and so on, one a step. */
final class Reads {
  private Reads() {}

  /** Returns the list that gets the time of each request's arrival. */
  static List<Long> script(ScriptedServer server, int count) {
    List<Long> requests = new CopyOnWriteArrayList<>();
    for (int at = 0; at < count; at++) {
      ScriptedModel.Step read =
          ScriptedModel.rawCall("read_file", "{\"path\":\"f" + at + ".txt\"}");
      server.then(
          request -> {
            requests.add(System.nanoTime());
            return read.reply(request);
          });
    }
    return requests;
  }
}
