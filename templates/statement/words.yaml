# A statement's headings and labels. The translations are model-written.
en:
  problem: Problem
  time: Time limit
  memory: Memory limit
  seconds: s
  input: Input
  output: Output
  interaction: Interaction
  constraints: Constraints
  subtasks: Subtasks
  samples: Samples
  notes: Notes
  subtask: Subtask
  points: Points
  unconstrained: No further constraints
  requires: requires
  judge: Judge
  solution: Your program
  wrapped: marks a line that goes on below
  editorial: Editorial
de:
  problem: Aufgabe
  time: Zeitlimit
  memory: Speicherlimit
  seconds: s
  input: Eingabe
  output: Ausgabe
  interaction: Interaktion
  constraints: Beschränkungen
  subtasks: Teilaufgaben
  samples: Beispiele
  notes: Hinweise
  subtask: Teilaufgabe
  points: Punkte
  unconstrained: Keine weiteren Beschränkungen
  requires: erfordert
  judge: Jury
  solution: Dein Programm
  wrapped: markiert eine Zeile, die darunter weitergeht
  editorial: Lösung
es:
  problem: Problema
  time: Límite de tiempo
  memory: Límite de memoria
  seconds: s
  input: Entrada
  output: Salida
  interaction: Interacción
  constraints: Restricciones
  subtasks: Subtareas
  samples: Ejemplos
  notes: Notas
  subtask: Subtarea
  points: Puntos
  unconstrained: Sin restricciones adicionales
  requires: requiere
  judge: Juez
  solution: Tu programa
  wrapped: marca una línea que continúa debajo
  editorial: Editorial
fr:
  problem: Problème
  time: Limite de temps
  memory: Limite de mémoire
  seconds: s
  input: Entrée
  output: Sortie
  interaction: Interaction
  constraints: Contraintes
  subtasks: Sous-tâches
  samples: Exemples
  notes: Remarques
  subtask: Sous-tâche
  points: Points
  unconstrained: Aucune contrainte supplémentaire
  requires: nécessite
  judge: Juge
  solution: Votre programme
  wrapped: marque une ligne qui se poursuit en dessous
  editorial: Corrigé
ja:
  problem: 問題
  time: 実行時間制限
  memory: メモリ制限
  seconds: 秒
  input: 入力
  output: 出力
  interaction: 対話
  constraints: 制約
  subtasks: 小課題
  samples: 入出力例
  notes: 注記
  subtask: 小課題
  points: 配点
  unconstrained: 追加の制約はない
  requires: 前提
  judge: ジャッジ
  solution: あなたのプログラム
  wrapped: は次の行に続くことを示す
  editorial: 解説
nl:
  problem: Opgave
  time: Tijdslimiet
  memory: Geheugenlimiet
  seconds: s
  input: Invoer
  output: Uitvoer
  interaction: Interactie
  constraints: Randvoorwaarden
  subtasks: Deeltaken
  samples: Voorbeelden
  notes: Opmerkingen
  subtask: Deeltaak
  points: Punten
  unconstrained: Geen verdere beperkingen
  requires: vereist
  judge: Jury
  solution: Jouw programma
  wrapped: markeert een regel die eronder doorloopt
  editorial: Uitwerking
pt:
  problem: Problema
  time: Limite de tempo
  memory: Limite de memória
  seconds: s
  input: Entrada
  output: Saída
  interaction: Interação
  constraints: Restrições
  subtasks: Subtarefas
  samples: Exemplos
  notes: Notas
  subtask: Subtarefa
  points: Pontos
  unconstrained: Sem restrições adicionais
  requires: requer
  judge: Juiz
  solution: Seu programa
  wrapped: marca uma linha que continua abaixo
  editorial: Editorial
ru:
  problem: Задача
  time: Ограничение по времени
  memory: Ограничение по памяти
  seconds: с
  input: Входные данные
  output: Выходные данные
  interaction: Протокол взаимодействия
  constraints: Ограничения
  subtasks: Подзадачи
  samples: Примеры
  notes: Примечание
  subtask: Подзадача
  points: Баллы
  unconstrained: Без дополнительных ограничений
  requires: необходимы
  judge: Жюри
  solution: Ваша программа
  wrapped: отмечает строку, которая продолжается ниже
  editorial: Разбор
sv:
  problem: Problem
  time: Tidsgräns
  memory: Minnesgräns
  seconds: s
  input: Indata
  output: Utdata
  interaction: Interaktion
  constraints: Begränsningar
  subtasks: Deluppgifter
  samples: Exempel
  notes: Anmärkningar
  subtask: Deluppgift
  points: Poäng
  unconstrained: Inga ytterligare begränsningar
  requires: kräver
  judge: Domare
  solution: Ditt program
  wrapped: markerar en rad som fortsätter nedanför
  editorial: Lösning
zh:
  problem: 题目
  time: 时间限制
  memory: 内存限制
  seconds: 秒
  input: 输入格式
  output: 输出格式
  interaction: 交互方式
  constraints: 数据范围
  subtasks: 子任务
  samples: 样例
  notes: 说明
  subtask: 子任务
  points: 分值
  unconstrained: 无额外限制
  requires: 依赖
  judge: 评测程序
  solution: 你的程序
  wrapped: 表示该行在下一行继续
  editorial: 题解
