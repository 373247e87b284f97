import { path } from "../app/router";
import { Board } from "./Board";
import { NewTask } from "./NewTask";
import { TaskDetail } from "./TaskDetail";

export function TasksPage() {
  const id = path.value.split("/")[2];
  if (!id) return <Board />;
  return id === "new" ? <NewTask /> : <TaskDetail key={id} id={id} />;
}
