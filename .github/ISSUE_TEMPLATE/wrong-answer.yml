name: A wrong answer or a failure / 诊断有误或运行失败
description: cudoctor missed a fault, raised a false alarm, or its fix did not work.
body:
  - type: textarea
    id: what
    attributes:
      label: What happened? / 发生了什么？
      description: >-
        Give the command that you typed, what cudoctor said, and what your program really does.
        请写明你输入的命令、cudoctor 的输出，以及你的程序实际的表现。
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The report / 报告
      description: >-
        Run `cudoctor report YOUR_ENVIRONMENT -o report.json` and drop the file here, or click "Save a
        report" on the page. It leaves out your name and private folders, but please read it first.
        请运行 `cudoctor report 你的环境 -o report.json` 并把文件拖到这里，或在页面上点“保存报告”。
        报告不含你的用户名和私人文件夹的名称，但请先看一遍。
    validations:
      required: true
  - type: textarea
    id: error
    attributes:
      label: Your program's error message / 程序的报错信息
      render: text
